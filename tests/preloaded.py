"""The slow imports that forked processes share. Only the process that they fork from loads this."""

import gc
import os
from importlib import import_module

# Imports read these, so they get the values that they will have in a notebook's kernel.
os.environ["CUDA_VISIBLE_DEVICES"] = ""
os.environ["TRITON_INTERPRET"] = "1"
os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"

gc.disable()
for name in [
    "torch._dynamo",  # an optimiser or an audit imports it, and it imports Triton
    "torch.utils.benchmark",
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "matplotlib.figure",
    "tests.forking",
]:
    import_module(name)
gc.freeze()  # or each fork's collector would touch, and so copy, all of torch's objects
gc.enable()
