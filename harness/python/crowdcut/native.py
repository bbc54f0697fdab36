"""The program and the library, which lie in the package's folder."""
import ctypes
import functools
import os
import sys
from pathlib import Path
from typing import Any, Iterable, Mapping

_FOLDER = Path(__file__).parent
PROGRAM = str(_FOLDER / "crowdcut")


class Error(RuntimeError):
    """What crowdcut refused, in its own words."""


@functools.cache
def library() -> ctypes.CDLL:
    return ctypes.CDLL(str(_FOLDER / "libbridge.so"))


def environment() -> dict[str, str]:
    """For the program, whose plug-ins then run in this Python."""
    return {"CROWDCUT_PYTHON": sys.executable, **os.environ}


def child_environment() -> dict[str, str]:
    """Without what would make the program take itself for a rank of this process's MPI job."""
    return {name: value for name, value in environment().items()
            if not name.startswith(("OMPI_", "ORTE_", "PMI_", "PMIX_", "SLURM_"))}


def _spell(value: Any) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{key}={item}" for key, item in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(str, value))
    return str(value)


def command_line(command: str, sources: Iterable[Any], options: Mapping[str, Any]) -> list[str]:
    """sector_size=[5, 10] becomes --sector-size=5,10, and no_plots=True --no-plots."""
    words = [PROGRAM, command]
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if value is True:
            words.append(option)
        elif name == "plugin" and isinstance(value, (list, tuple)):
            words += [f"{option}={each}" for each in value]
        elif value is not None and value is not False:
            words.append(f"{option}={_spell(value)}")
    return [*words, "--", *map(str, sources)]
