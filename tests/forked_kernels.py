"""Kernels for nbval that are forked from one process, which has imported torch already.

Most of a notebook's run is otherwise that import. Each notebook still gets a process of its own,
and imports the rest, stridebook included, for itself. The JupyterLab tests use ordinary kernels.
"""

import gc
import multiprocessing
import os
import sys
import threading

from jupyter_client import KernelManager, LocalProvisioner

PRELOADED = ["torch", "ipykernel.kernelapp", "ipykernel.debugger", __name__]


def _be_a_kernel(arguments, folder, environment):
    from ipykernel.kernelapp import launch_new_instance

    gc.freeze()  # or the collector would touch, and so copy, all of torch's objects
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    threading.Thread(target=_end_with_the_tests, daemon=True).start()
    launch_new_instance(arguments)


def _end_with_the_tests():
    multiprocessing.parent_process().join()
    os._exit(1)


class _Forker(LocalProvisioner):
    async def launch_kernel(self, cmd, cwd, env, **options):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(PRELOADED)
        self.process = context.Process(target=_be_a_kernel, args=(cmd[cmd.index("-f") :], cwd, env))
        self.process.start()
        return self.connection_info

    async def poll(self):
        return self.process.exitcode if self.process else 0

    async def wait(self):
        self.process.join()
        status, self.process = self.process.exitcode, None
        return status

    async def send_signal(self, signum):
        if await self.poll() is None:
            os.kill(self.process.pid, signum)


class ForkingManager(KernelManager):
    def __init__(self, **options):
        super().__init__(**options)
        self.provisioner = _Forker(kernel_spec=self.kernel_spec, parent=self)
