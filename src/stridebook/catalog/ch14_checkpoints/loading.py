"""Chapter 14's exercises on loading a checkpoint into a model that was built on `meta`.

A case cannot hold a module, so it lists the model's tensors, and a drive builds the model.
"""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor, nn

from stridebook.catalog._shared import counting, fragile
from stridebook.checking import Draw, Mistake, exercise, rules

_OWNERS = ["", "embed.", "block.", "block.norm.", "head."]
_KINDS = ["parameter", "buffer", "unsaved buffer", "attribute"]
_State = dict[str, Tensor]


def _owner(model: nn.Module, name: str) -> tuple[nn.Module, str]:
    """Find the module that holds a dotted name, adding any that is missing on the way."""
    *path, last = name.split(".")
    for step in path:
        if not hasattr(model, step):
            model.add_module(step, nn.Module())
        model = model.get_submodule(step)
    return model, last


def _holdings_case(draw: Draw) -> tuple[dict[str, tuple[str, str]]]:
    (count,) = draw.sizes(1)
    holdings = {}
    for letter in "zyxwvutsrqponm"[:count]:
        name = _OWNERS[draw.integer(0, len(_OWNERS) - 1)] + letter
        holdings[name] = _KINDS[draw.integer(0, 3)], "meta" if draw.integer(0, 2) else "cpu"
    return (holdings,)


def _on_a_model(answer: Callable[[nn.Module], Any], holdings: dict[str, tuple[str, str]]) -> Any:
    """Build a model that holds a tensor of each kind and device. A tie repeats the one before."""
    model, x = nn.Module(), torch.empty(0)
    for name, (kind, device) in holdings.items():
        module, last = _owner(model, name)
        if kind == "None":  # as the bias of Linear(bias=False) is
            module.register_parameter(last, None)
            continue
        if kind not in ("tie", "tied buffer"):
            x = torch.empty(2, device=device)
        if kind == "parameter":
            x = nn.Parameter(x)
        if kind.endswith("buffer"):
            module.register_buffer(last, x, persistent=kind == "buffer")
        else:
            setattr(module, last, x)
    return answer(model)


def _registered(model: nn.Module, remove_duplicate: bool = False) -> _State:
    parameters: _State = dict(model.named_parameters(remove_duplicate=remove_duplicate))
    return parameters | dict(model.named_buffers(remove_duplicate=remove_duplicate))


def _attributes(model: nn.Module, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in vars(model).items():
        yield prefix + name, value
    for name, child in model.named_children():
        yield from _attributes(child, f"{prefix}{name}.")


def _on_meta(named: dict[str, Any]) -> list[str]:
    return sorted(name for name, x in named.items() if isinstance(x, Tensor) and x.is_meta)


@exercise(
    _holdings_case,
    drive=_on_a_model,
    edge_cases=[
        ({"weight": ("parameter", "cpu"), "wave": ("attribute", "meta")},),
        ({"weight": ("parameter", "cpu")},),
        ({"weight": ("parameter", "meta"), "bias": ("None", "no device")},),
        ({"_mask": ("attribute", "meta"), "_gain": ("unsaved buffer", "meta")},),
        ({"embed.weight": ("parameter", "meta"), "head.weight": ("tie", "meta")},),
        ({"a": ("parameter", "meta"), "b": ("tie", "meta")},),
        ({"embed.wave": ("unsaved buffer", "meta"), "head.wave": ("tied buffer", "meta")},),
        ({"a": ("unsaved buffer", "meta"), "b": ("buffer", "meta"), "c": ("buffer", "cpu")},),
        ({"block.norm.wave": ("attribute", "meta"), "block.wave": ("attribute", "cpu")},),
    ],
    section="unsaved-buffers",
    hints=[
        "A module holds a tensor in three ways, and state_dict knows of only some.",
        "named_parameters and named_buffers find two. vars(module) has the plain attributes.",
        "Pass remove_duplicate=False, and look through vars of each of named_modules().",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda model: _on_meta(dict(model.state_dict()) | dict(_attributes(model))),
            "A buffer with persistent=False is missed. It is not in the state dict.",
        ),
        Mistake(
            "values",
            lambda model: _on_meta(_registered(model)),
            "A plain attribute is missed. It is neither a parameter nor a buffer: look in vars().",
        ),
        Mistake(
            "values",
            lambda model: _on_meta(_registered(model) | vars(model)),
            "The plain attributes of the inner modules are missed. Go through named_modules().",
        ),
        Mistake(
            "values",
            lambda model: _on_meta(_registered(model, True) | dict(_attributes(model))),
            "A tensor with two names is listed under only one. Pass remove_duplicate=False.",
        ),
        Mistake(
            "values",
            lambda model: _on_meta(
                dict(model.named_parameters(remove_duplicate=False))
                | dict(model.named_buffers())
                | dict(_attributes(model))
            ),
            "A shared buffer is listed once. named_buffers takes remove_duplicate=False too.",
        ),
        Mistake(
            "values",
            lambda model: _on_meta(model.state_dict()),
            "The state dict has neither the unsaved buffers nor the plain attributes.",
        ),
    ],
)
def left_on_meta(model: nn.Module) -> list[str]:
    return _on_meta(_registered(model) | dict(_attributes(model)))


def _ties_case(draw: Draw) -> tuple[list[list[str]], _State]:
    """Some parameters have one shape, so that a shape cannot tell which are tied."""
    names = [f"{_OWNERS[place % len(_OWNERS)]}w{place}" for place in draw.shuffled(9)]
    shape = draw.sizes(2)
    ties, state = [], {}
    for _ in range(draw.integer(1, 3)):
        tied = [names.pop() for _ in range(draw.integer(1, 3))]
        ties.append(tied)
        state[tied[0]] = draw.tensor(*shape[: draw.integer(1, 2)], writable=True)
    return ties, state


def _load_and_look(
    answer: Callable[[nn.Module, _State], Any], ties: list[list[str]], state: _State
) -> dict[str, Any]:
    """Build a float32 model on meta, in which each list of names shares a parameter. Load it."""
    parameters: dict[str, nn.Parameter] = {}
    for tied in ties:
        (shape,) = [state[name].shape for name in tied if name in state]
        parameters |= dict.fromkeys(tied, nn.Parameter(torch.empty(shape, device="meta")))
    model = nn.Module()
    for name in sorted(parameters):
        setattr(*_owner(model, name), parameters[name])
    answer(model, state)
    names_of: dict[int, list[str]] = {}
    loaded = dict(sorted(model.named_parameters(remove_duplicate=False)))
    for name, parameter in loaded.items():
        names_of.setdefault(id(parameter), []).append(name)
    return {
        "parameters": {name: parameter.detach() for name, parameter in loaded.items()},
        "names of each Parameter": list(names_of.values()),
        "require gradients": all(parameter.requires_grad for parameter in loaded.values()),
    }


def _names_tied_to(model: nn.Module, name: str) -> list[str]:
    named = model.named_parameters(remove_duplicate=False)
    return [other for other, parameter in named if parameter is model.get_parameter(name)]


def _put(model: nn.Module, state: _State, wrap: Callable[[Tensor], Tensor]) -> None:
    for name, x in state.items():
        wrapped = wrap(x)
        for each in _names_tied_to(model, name):
            model.load_state_dict({each: wrapped}, strict=False, assign=True)


def _by_data(model: nn.Module, state: _State) -> None:
    for name, x in state.items():
        model.get_parameter(name).data = x


def _by_popping(model: nn.Module, state: _State) -> None:
    _put(model, {name: state.pop(name) for name in list(state)}, nn.Parameter)


@exercise(
    _ties_case,
    drive=_load_and_look,
    edge_cases=[
        ([["a", "b"]], {"b": torch.ones(2)}),
        (
            [["embed.w", "head.w"], ["block.w"]],
            {"embed.w": fragile((2, 4)), "block.w": fragile((2, 4))},
        ),
        ([["a", "b", "c"]], {"a": counting((2, 3)).half().t()}),
    ],
    exact=True,
    gradients=False,
    rules=[rules.A_VIEW],
    section="tied-weights",
    hints=[
        "Before the load, tied names hold the very same object. Find those groups first.",
        "Make one nn.Parameter for each tensor of state, and give it to every name of its group.",
        "named_parameters(remove_duplicate=False) has every name. assign=True keeps a Parameter.",
    ],
    mistakes=[
        Mistake(
            "dtype",
            lambda model, state: model.load_state_dict(state, strict=False, assign=True),
            "A name that state lacks is still on meta. It needs the Parameter of its partner.",
        ),
        Mistake(
            "values",
            lambda model, state: _put(model, state, lambda x: x),
            "Tied names have a Parameter each, on one storage. They must hold the same Parameter.",
        ),
        Mistake(
            "a view",
            lambda model, state: _put(model, state, lambda x: nn.Parameter(x.clone())),
            "The values are copied. A Parameter can wrap the tensor of state as it is.",
        ),
        Mistake(
            "outcome",
            _by_data,
            "A parameter cannot leave meta by a write to its data. Put a new one in its place.",
        ),
        Mistake(
            "inputs",
            _by_popping,
            "The dict state has been changed. Read from it, and build a dict of your own.",
        ),
    ],
)
def load_keeping_ties(model: nn.Module, state: _State) -> None:
    _put(model, state, nn.Parameter)
