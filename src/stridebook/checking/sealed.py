"""An exercise as a handout carries it: the public cases and their results, and no reference."""

import base64
import inspect
import pickle
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from textwrap import dedent
from typing import Any, ClassVar, NoReturn

import msgspec

from stridebook.cells import names_in
from stridebook.checking import rules
from stridebook.checking.cases import Trial
from stridebook.checking.facts import Observation
from stridebook.checking.rule import Rule, watched_for
from stridebook.checking.specification import PUBLIC_SEED, Exercise, Mistake
from stridebook.errors import UserError

VERSION = 3  # it adds budgets, so an exercise with none is still sealed as version 2
# An exercise's other fields are data.
_CODE = ("reference", "case", "rules", "mistakes", "edge_cases", "drive", "locate", "budget")


class Recording:
    """Stands in for a function that was left behind."""

    def __init__(self, name: str, observations: bytes) -> None:
        self.__name__ = name
        self.observations = msgspec.msgpack.decode(observations, type=list[Observation])

    def __call__(self, *arguments: Any) -> NoReturn:
        raise TypeError(f"The code of {self.__name__} is not in the handout.")


@dataclass(frozen=True, eq=False, kw_only=True)
class SealedExercise(Exercise):
    public_trial: Trial
    sealed: ClassVar[bool] = True

    def observations_of(self, own: Callable[..., Any], trial: Trial) -> list[Observation]:
        assert isinstance(own, Recording)
        return own.observations

    def trial(self, seed: int) -> Trial:
        return self.public_trial


def seal(exercise: Exercise) -> str:
    """Plain data and source text, since compiled code would tie it to one version of Python."""
    trial = exercise.trial(PUBLIC_SEED)

    def recorded(function: Callable[..., Any]) -> bytes:
        return msgspec.msgpack.encode(exercise.observations_of(function, trial))

    contents = {
        "version": VERSION if exercise.budget else 2,
        "name": exercise.name,
        "fields": {
            f.name: getattr(exercise, f.name) for f in fields(exercise) if f.name not in _CODE
        },
        "trial": replace(trial, drive=None),
        "expected": recorded(exercise.reference),
        "mistakes": [(m.breaks, recorded(m.answer), m.sentence) for m in exercise.mistakes],
        "rules": [(r.name, _source_of_test(r), r.advice, r.watch, r.label) for r in exercise.rules],
        "drive": _source(exercise.drive) if exercise.drive else "",
    }
    try:
        return base64.b64encode(zlib.compress(pickle.dumps(contents, protocol=4), 9)).decode()
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise UserError(f"its arguments are not all tensors and plain data ({error})") from None


def unseal(text: str) -> SealedExercise:
    """This runs code, so it is only for a notebook that is being run anyway."""
    try:
        contents = pickle.loads(zlib.decompress(base64.b64decode(text)))
    except (ValueError, zlib.error):
        raise UserError("This cell has been damaged. Copy it from a fresh handout.") from None
    if contents["version"] > VERSION:
        raise UserError("This handout was made by a newer stridebook. Upgrade yours.")
    name = contents["name"]
    reference = Recording(name, contents["expected"])
    drive = _function(contents["drive"]) if contents["drive"] else None
    own_rules = [_rule(*parts) for parts in contents["rules"]]
    trial = contents["trial"]
    if contents["version"] == 1:  # it had one larger size, and left out a count that was 0
        larger = {number: [case] for number, case in trial.grown.items()}
        trial = replace(trial, grown=larger, watch=trial.watch | watched_for(own_rules))
        for seen in reference.observations if "copies" in contents["trial"].watch else []:
            seen.copied_bytes = seen.copied_bytes or 0
    return SealedExercise(
        reference,
        reference,
        rules=own_rules,
        mistakes=[Mistake(b, Recording(name, seen), s) for b, seen, s in contents["mistakes"]],
        drive=drive,
        public_trial=replace(trial, drive=drive),
        **contents["fields"],
    )


def _source_of_test(rule: Rule) -> str:
    """Empty for our own rules, which are found again by name."""
    if rules.OURS.get(rule.name) is rule or rule.forbids:
        return ""
    return _source(rule.test)


def _rule(name: str, test: str, advice: str, watch: str, label: str = "") -> Rule:
    if test:
        return Rule(name, _function(test), advice, watch, label=label)
    return rules.OURS.get(name) or rules.without(*name.removeprefix("without ").split(" or "))


def _source(function: Callable[..., Any]) -> str:
    """A program that defines the function, with all that it uses, and names it `result`."""
    return "\n".join(
        [*_definitions(function, {function.__name__}), f"result = {function.__name__}"]
    )


def _definitions(function: Callable[..., Any], done: set[str]) -> Iterator[str]:
    if not function.__qualname__.isidentifier():
        raise UserError("its drive, and the test of any rule of yours, must be a top-level def")
    source = dedent(inspect.getsource(function))
    for name in sorted(names_in(compile(source, "", "exec")) & function.__globals__.keys()):
        value = function.__globals__[name]
        if name in done:
            continue
        done.add(name)
        if isinstance(value, Exercise):
            raise UserError(f"{function.__name__} uses the reference of {name}")
        if inspect.ismodule(value):
            yield f"import {value.__name__} as {name}"
        elif inspect.isfunction(value) and value.__globals__ is function.__globals__:
            yield from _definitions(value, done)
        else:
            try:
                yield f"{name} = __import__('pickle').loads({pickle.dumps(value, protocol=4)!r})"
            except (pickle.PicklingError, AttributeError, TypeError):
                raise UserError(
                    f"define {name} inside {function.__name__}, which uses it"
                ) from None
    yield source


def _function(source: str) -> Callable[..., Any]:
    names: dict[str, Any] = {}
    exec(source, names)
    function: Callable[..., Any] = names["result"]
    return function
