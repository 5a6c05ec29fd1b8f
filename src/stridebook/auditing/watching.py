"""The two modes that feed the rules: one sees calls as written, the other their copies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from stridebook.auditing.arrays import explain_reversed_array
from stridebook.auditing.calls import (
    METADATA,
    NEVER_COPY,
    Call,
    Copy,
    plain_name,
    shape,
    users_place,
)
from stridebook.auditing.explanations import explain
from stridebook.auditing.history import History
from stridebook.auditing.lost_writes import LostWrites
from stridebook.auditing.report import Report
from stridebook.auditing.rules import NARROW_DTYPES, large_storage, rules_for
from stridebook.probe import KernelMode, is_autocasting, is_last_holder, tensors_in

IN_INFERENCE = "Under inference_mode, hidden copies cannot be seen. Audit under no_grad for those."
SLOW_PATH = (
    "nn.Transformer and MultiheadAttention leave their fast path while audited, "
    "which changes the last digits, and the values at padded positions."
)
_COPY_KERNELS = (torch.ops.aten.clone.default, torch.ops.aten._to_copy.default)


@contextmanager
def audit() -> Iterator[Report]:
    """Watch a block for layout bugs, and yield a report that is whole when the block ends.

    If a torch call raises, the same exception goes on, with a note on the conflict and its repair.
    A comment `# audit: ignore` silences its line. The block runs once, with its usual results.

    >>> with audit() as report:
    ...     error = torch.ones(4, 1) - torch.ones(4)
    >>> [(finding.severity, finding.kind) for finding in report.findings]
    [('warning', 'outer_broadcast')]
    """
    report = Report()
    calls = _Calls(report)
    try:
        # The compiler cannot trace the rules, so compiled functions run as they were written.
        with torch.compiler.set_stance("force_eager"), calls:
            yield report
    except Exception as error:
        if note := explain_reversed_array(error):
            error.add_note(note)
        raise
    finally:
        calls.finish()


class _Copies(KernelMode):
    """On for one call at a time, and only for those that may copy, since it is slow."""

    found: list[Copy]

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        if func in _COPY_KERNELS and _is_ordinary(x := args[0]):
            is_cast = (x.dtype, x.device) != (result.dtype, result.device)
            self.found.append(Copy(result.nbytes, shape(x), x.stride(), is_cast))
        return result


class _Calls(TorchFunctionMode):
    def __init__(self, report: Report) -> None:
        super().__init__()
        self._copies = _Copies()  # type: ignore[no-untyped-call]
        self._report, self._history, self._lost = report, History(), LostWrites(report)

    def __torch_function__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        name, in_place = plain_name(func)
        if name in METADATA and func is not torch.autograd.grad:
            return func(*args, **kwargs)
        call = _new_call(name, in_place, func, args, kwargs)
        self._copies.found = call.copies
        try:
            watch = _may_copy(call)
            call.result = self._copies.run(func, args, kwargs) if watch else func(*args, **kwargs)
        except Exception as error:
            with suppress(Exception):  # operands too odd to reason about: say nothing
                if note := explain(call, self._history):
                    error.add_note(note)
            raise
        self._review(call)
        return call.result

    def _review(self, call: Call) -> None:
        report = self._report
        report.calls += 1
        report.copies += len(call.copies)
        if torch.is_inference_mode_enabled():
            report.caveats.add(IN_INFERENCE)
        if call.name == "multi_head_attention_forward" and not call.kwargs.get("training"):
            report.caveats.add(SLOW_PATH)
        if not call.tensors or (call.result is call.tensors[0] and call.target is None):
            return  # nothing was read, or nothing was done
        try:
            self._lost.record(call)
            for rule in rules_for(call.name, getattr(call.output, "dtype", None)):
                if remark := rule(call, self._history):
                    report.add(rule.__name__, remark, users_place())
            self._history.record(call)
        except Exception:  # sparse, nested or vmapped operands; the user's code must go on
            report.caveats.add(f"Some calls to {call.name} could not be checked.")

    def finish(self) -> None:
        self._lost.finish()
        counted = set()
        for x, place in self._history.small_views.items():
            storage = x.untyped_storage()
            if storage not in counted and is_last_holder(x) and (kept := large_storage(x, "keeps")):
                self._report.add("large_storage_kept", kept, place)
                counted.add(storage)


def _new_call(name: str, in_place: bool, func: Any, args: Any, kwargs: dict[str, Any]) -> Call:
    tensors = tensors_in((args, kwargs) if kwargs else args)
    target = kwargs.get("out")
    if (in_place or kwargs.get("inplace")) and tensors:
        target = tensors[0]
    call = Call(name, func, args, kwargs, tensors, target if isinstance(target, Tensor) else None)
    if call.target is not None and call.target.dtype in NARROW_DTYPES:
        call.before = call.target.detach().clone()
    return call


def _may_copy(call: Call) -> bool:
    if is_autocasting():
        return True
    if call.name == "linear":
        return not all(_is_ordinary(x) and x.is_contiguous() for x in call.tensors)
    return call.name not in NEVER_COPY


def _is_ordinary(x: Tensor) -> bool:
    return x.layout is torch.strided and not x.is_nested
