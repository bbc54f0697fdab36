"""Hands data frames and arrays to the program, as CSV files."""
import ctypes
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from . import native

_BLOCK_BYTES = 1 << 23
_NUMBER_BYTES = 24
_WIDEST = {"f": np.float64, "i": np.int64, "u": np.uint64}


def _quote(value: Any) -> bytes:
    if isinstance(value, (tuple, list, np.ndarray)):
        value = f"({', '.join(map(str, value))})"  # their own would say np.float64(1.5)
    text = "" if value is None else " ".join(str(value).splitlines())  # a cell cannot span lines
    if "," in text or '"' in text:
        text = '"' + text.replace('"', '""') + '"'
    return text.encode(errors="replace")


def _cells(column: NDArray[Any]) -> NDArray[Any]:
    if column.dtype.kind in _WIDEST:
        dtype = np.float32 if column.dtype == np.float32 else _WIDEST[column.dtype.kind]
        return np.ascontiguousarray(column, dtype)
    values = column.astype(str).tolist() if column.dtype.kind in "MS" else column.tolist()
    try:
        spelt = {value: _quote(value) for value in set(values)}  # ids repeat in every frame
        return np.array(list(map(spelt.__getitem__, values)), np.bytes_)
    except TypeError:  # lists and arrays have no hash
        return np.array(list(map(_quote, values)), np.bytes_)


def _spell_rows(columns: list[NDArray[Any]]) -> NDArray[np.uint8]:
    cells = [_cells(column) for column in columns]
    rows = len(cells[0])
    text = np.empty(rows * sum(max(each.itemsize, _NUMBER_BYTES) + 1 for each in cells), np.uint8)
    spell = native.library().crowdcut_bridge_rows
    spell.restype = ctypes.c_size_t
    size = spell("".join(each.dtype.kind for each in cells).encode(),
                 (ctypes.c_void_p * len(cells))(*(each.ctypes.data for each in cells)),
                 (ctypes.c_size_t * len(cells))(*(each.itemsize for each in cells)),
                 ctypes.c_size_t(rows), ctypes.c_void_p(text.ctypes.data))
    return text[:size]


def _columns_of_positions(frames: Iterable[Any]) -> list[tuple[str, NDArray[Any]]]:
    positions = [np.asarray(frame) for frame in frames]
    if not positions or {frame.shape[1:] for frame in positions} not in ({(2,)}, {(3,)}):
        raise ValueError("give a data frame, a dict of columns, or for each frame an array with a "
                         "row for each agent and 2 or 3 columns")
    counts = [len(frame) for frame in positions]
    return [("frame", np.repeat(np.arange(len(counts)), counts)),
            ("id", np.concatenate([np.arange(count) for count in counts])),
            *zip("xyz", np.concatenate(positions).T)]


def _values(series: Any) -> NDArray[Any]:
    is_plain = isinstance(series.dtype, np.dtype) and series.dtype.kind in _WIDEST
    return np.asarray(series if is_plain else series.astype(object).where(series.notna(), None))


def _columns(data: Any) -> list[tuple[Any, NDArray[Any]]]:
    if hasattr(data, "to_pandas"):
        data = data.to_pandas()
    if isinstance(data, Mapping):
        return [(name, np.asarray(column)) for name, column in data.items()]
    if hasattr(data, "iloc"):
        index = [(name, data.index.get_level_values(level).to_series())
                 for level, name in enumerate(data.index.names)
                 if name is not None and name not in data.columns]
        return [(name, _values(series)) for name, series in [*index, *data.items()]]
    if isinstance(data, np.ndarray) and data.dtype.names:
        return [(name, data[name]) for name in data.dtype.names]
    return _columns_of_positions(data)


def write_table(data: Any, path: Path) -> None:
    names, columns = zip(*_columns(data) or [("", np.empty(0))])
    if len({column.shape for column in columns}) > 1 or columns[0].ndim != 1:
        shapes = ", ".join(f"{name} {column.shape}" for name, column in zip(names, columns))
        raise ValueError(f"the columns must be flat and equally long, but are {shapes}")
    step = max(1, _BLOCK_BYTES // (_NUMBER_BYTES * len(columns)))
    blocks = [[column[first:first + step] for column in columns]
              for first in range(0, len(columns[0]), step)]
    threads = min(len(os.sched_getaffinity(0)), 8)
    with open(path, "wb") as file, ThreadPoolExecutor(threads) as pool:
        file.write(b",".join(map(_quote, names)) + b"\n")
        for first in range(0, len(blocks), 2 * threads):  # so that little text waits in memory
            for text in pool.map(_spell_rows, blocks[first:first + 2 * threads]):
                file.write(text.data)


def is_name(source: Any) -> bool:
    return isinstance(source, (str, os.PathLike))


def name_of(source: Any, path: Path) -> str:
    """What the program takes as that source. Data is written to `path` for it."""
    if is_name(source):
        return str(source)
    write_table(source, path)
    return str(path)
