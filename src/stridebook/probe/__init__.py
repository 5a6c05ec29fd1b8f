"""What real tensors did: aliasing, calls and copies. The one home of private torch APIs."""

from stridebook.probe.calls import CallLog, KernelLog, call_name
from stridebook.probe.devices import second_device
from stridebook.probe.lineage import Lineage
from stridebook.probe.storage import shares_storage, slots, storage_key, tensors_in

__all__ = [
    "CallLog",
    "KernelLog",
    "Lineage",
    "call_name",
    "second_device",
    "shares_storage",
    "slots",
    "storage_key",
    "tensors_in",
]
