"""The commands that make a results folder.

A source is a name, a path, a data frame, a dict of columns, or an array of positions for each
frame. The options are the command's own: `ranks=[4, 8]` is `--ranks 4,8`.
"""
import shutil
import subprocess
import tempfile
import warnings
import weakref
from pathlib import Path
from typing import Any, Optional, Sequence

from . import native
from .results import Results
from .tables import is_name, name_of

_FAILED, _DIFFERENT = 1, 3


def _run(words: list[str]) -> tuple[int, str, str]:
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8",
                          errors="replace", env=native.child_environment()) as program:
        try:
            printed, complaints = program.communicate()
        except BaseException:
            program.terminate()  # a kill would leave its workers running
            program.communicate()
            raise
    return program.returncode, printed, complaints.strip()


def _written_at(folder: Path) -> Optional[int]:
    runs = folder / "runs.csv"
    return runs.stat().st_mtime_ns if runs.exists() else None


def _fill(folder: Path, data_stem: str, command: str, sources: Sequence[Any],
          options: dict[str, Any]) -> str:
    """Gives what the program printed. Data goes beside the folder, where `check` finds it."""
    names = []
    for number, source in enumerate(sources, 1):
        path = folder.with_name(f"{data_stem}{number if len(sources) > 1 else ''}.csv")
        taken = path if path.exists() else folder if any(folder.glob("*")) else None
        if taken and not is_name(source) and not options.get("force"):
            raise FileExistsError(f"{taken} exists; give another `out`, or force=True")
        folder.parent.mkdir(parents=True, exist_ok=True)
        names.append(name_of(source, path))
    before = _written_at(folder)
    words = native.command_line(command, names, {**options, "out": folder})
    status, printed, complaints = _run(words)
    if status != 0 and (status not in (_FAILED, _DIFFERENT) or _written_at(folder) == before):
        raise native.Error(complaints or f"crowdcut ended with status {status}")
    if status != 0:
        warnings.warn(complaints, RuntimeWarning, stacklevel=4)
    return printed


def _study(command: str, sources: Sequence[Any], options: dict[str, Any]) -> Results:
    if len(sources) == 1 and isinstance(sources[0], list) and any(map(is_name, sources[0])):
        sources = sources[0]
    if options.get("out"):
        folder = Path(options["out"]).absolute()
        return Results(folder, _fill(folder, folder.name + "-data", command, sources, options))
    scratch = Path(tempfile.mkdtemp(prefix="crowdcut-"))
    results = Results(scratch / "results")
    remove = weakref.finalize(results, shutil.rmtree, scratch, ignore_errors=True)
    try:
        printed = _fill(results.folder, "data", command, sources, options)
    except BaseException:
        remove()
        raise
    for data in scratch.glob("*.csv"):
        data.unlink()
    lines = printed.splitlines(keepends=True)
    results.text = "".join(line.replace(f"{scratch}/", "") for line in lines
                           if str(results.folder) not in line).rstrip()
    return results


def compare(*sources: Any, **options: Any) -> Results:
    """Replays every combination. A run that fails gives a warning, and keeps its row."""
    return _study("compare", sources, options)


def tune(source: Any, **options: Any) -> Results:
    """Searches for the best partitioner and settings."""
    return _study("tune", [source], options)


def benchmark(*sources: Any, **options: Any) -> Results:
    """Measures one partitioner against the field."""
    return _study("benchmark", sources, options)
