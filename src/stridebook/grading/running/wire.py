"""What passes between the grader and a worker: pickles going in, and only plain data coming out."""

from dataclasses import dataclass
from typing import IO

MAX_FRAME = 32 * 2**20
OUT_OF_MEMORY = 113  # a worker's exit status


@dataclass(frozen=True)
class Job:
    """The worker answers with an empty frame when it is ready, and another after each statement.

    Then, for each exercise, it sends the observations, or an empty frame if there is no answer.
    """

    statements: list[str]
    exercises: list[str]
    scratch: str
    seconds: float
    confined: bool


def send(stream: IO[bytes], frame: bytes) -> None:
    stream.write(len(frame).to_bytes(4) + frame)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    header = stream.read(4)
    size = int.from_bytes(header)
    if len(header) < 4 or size > MAX_FRAME or len(frame := stream.read(size)) < size:
        raise EOFError
    return frame
