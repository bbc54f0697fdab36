"""Reads any source: a scenario, a file, a data frame or arrays."""
import json
import math
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any, Iterator, NamedTuple, Optional

import numpy as np
from numpy.typing import NDArray

from . import native
from .tables import name_of


class Frame(NamedTuple):
    """The agents present, in order of id. What the source lacks is None."""
    number: int
    time: float  # seconds since frame 0; NaN without a clock
    ticks: float  # that the frame stands for
    id: NDArray[np.uint64]
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    z: Optional[NDArray[np.float64]] = None
    weight: Optional[NDArray[np.float64]] = None
    rank: Optional[NDArray[np.intc]] = None
    label: Optional[list[str]] = None  # the ids as the file spells them, if any is text


def _run(command: str, source: Any, options: dict[str, Any]) -> str:
    with TemporaryDirectory(prefix="crowdcut-") as scratch:
        words = native.command_line(command, [name_of(source, Path(scratch, "data.csv"))], options)
        done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace",
                              env=native.child_environment())
    if done.returncode != 0:
        raise native.Error(done.stderr.strip())
    return done.stdout


def info(source: Any, **options: Any) -> dict[str, Any]:
    """What `crowdcut info` finds, with the world, the view and the sector size."""
    return dict(json.loads(_run("info", source, {**options, "json": True})))


def record(source: Any, out: Any, **options: Any) -> None:
    """Writes the source as `crowdcut record` does, for instance as a compact .trace."""
    _run("record", source, {**options, "out": out})


def _read_frames(stream: IO[bytes]) -> Iterator[Frame]:
    for line in stream:
        if not line.endswith(b"\n"):
            return
        head = json.loads(line)
        arrays = {name: np.empty(head["count"], dtype) for name, dtype in head["arrays"].items()}
        if any(stream.readinto(array.data) < array.nbytes  # type: ignore[attr-defined]
               for array in arrays.values()):
            return
        yield Frame(head["frame"], head.get("time_s", math.nan), head["ticks"],
                    label=head.get("labels"), **arrays)


def frames(source: Any, **options: Any) -> Iterator[Frame]:
    """Yields the source's frames one by one. The options are those of `crowdcut record`."""
    with TemporaryDirectory(prefix="crowdcut-") as scratch, TemporaryFile() as messages:
        name = name_of(source, Path(scratch, "data.csv"))
        with subprocess.Popen(native.command_line("record", [name], {**options, "out": "-"}),
                              stdout=subprocess.PIPE, stderr=messages,
                              env=native.child_environment()) as program:
            assert program.stdout
            yield from _read_frames(program.stdout)
        if program.returncode != 0:
            messages.seek(0)
            raise native.Error(messages.read().decode(errors="replace").strip()
                               or f"crowdcut ended with status {program.returncode}")
