import numpy as np
import torch

import stridebook as sb
from stridebook.probe import CallLog, KernelLog


def test_shares_storage_at_the_edges():
    array, meta = np.zeros(6), torch.zeros(3, device="meta")
    assert sb.shares_storage(torch.from_numpy(array), torch.from_numpy(array[2:]))
    assert not sb.shares_storage(torch.from_numpy(array[:2]), torch.from_numpy(array[2:]))
    assert not sb.shares_storage(torch.empty(0), torch.empty(0))
    assert sb.shares_storage(meta, meta[1:]) and not sb.shares_storage(meta, meta.clone())


def test_calls_are_named_as_written_and_copies_are_counted():
    x = torch.zeros(2, 3)
    with CallLog() as calls, KernelLog() as kernels:
        x.mT.reshape(6)
        x.reshape(6)
    assert calls.names == ["mT", "reshape", "reshape"]
    assert kernels.copied_bytes == 24
