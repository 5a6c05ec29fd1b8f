"""Finished results, kept in the output folder so that a rerun does only what is new."""

import hashlib
import secrets
from pathlib import Path
from typing import Literal

import msgspec

from stridebook.grading.intake import Attempt
from stridebook.grading.marking import Result


class Run(msgspec.Struct):
    seed: int
    version: Literal[1] = 1


def new_seed() -> int:
    return secrets.randbits(48)


def write_whole(path: Path, data: bytes) -> None:
    """A crash leaves the old file or the new one, never half of either."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)


class Store:
    """A result is filed under all that it depends on: the code, the seed, the limit, the checks."""

    def __init__(self, out: Path, seed: int | None, seconds: float, extras: list[Path]) -> None:
        self._folder = out / "results"
        self._folder.mkdir(parents=True, exist_ok=True)
        run_file = self._folder / "run.json"
        if seed is None and run_file.exists():
            try:
                seed = msgspec.json.decode(run_file.read_bytes(), type=Run).seed
            except msgspec.DecodeError as error:
                raise ValueError(f"{run_file} cannot be read ({error}). Give --seed.") from None
        self.seed = new_seed() if seed is None else seed
        write_whole(run_file, msgspec.json.encode(Run(self.seed)))
        package = Path(__file__).parent.parent
        parts = ("catalog", "checking", "grading", "probe")
        sources = [path for part in parts for path in sorted((package / part).rglob("*.py"))]
        checks = hashlib.sha256(b"".join(path.read_bytes() for path in sources + extras))
        self._salt = f"{self.seed} {seconds} {checks.hexdigest()}"

    def path(self, attempt: Attempt) -> Path:
        key = hashlib.sha256(f"{self._salt} {attempt.assignment} {attempt.digest}".encode())
        return self._folder / f"{key.hexdigest()[:32]}.json"

    def get(self, attempt: Attempt) -> Result | None:
        try:
            return msgspec.json.decode(self.path(attempt).read_bytes(), type=Result)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def put(self, attempt: Attempt, result: Result) -> None:
        write_whole(self.path(attempt), msgspec.json.encode(result))
