"""crowdcut.h and crowdcut_mpi.h for ctypes, and their arrays for NumPy.

A struct that the library allocates is declared only as far as it is read.
"""
import ctypes
from ctypes import (CFUNCTYPE, POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_int,
                    c_int64, c_size_t, c_uint64, c_void_p)
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

VERSION = 2
LEVELS = ("sectors", "agents", "regions")
OK, ERR_INPUT, ERR_PARTITIONER = 0, 2, 5
PARAM_REAL, PARAM_INTEGER, PARAM_PATH = 0, 1, 2
MESSAGE_SIZE = 1024
PRICES = ("halo", "migration", "sector", "message", "call", "subscription", "handover", "pair",
          "rebuild", "operation")
CUT = np.dtype([("axis", np.intc), ("parts_below", np.intc), ("position", np.float64)])
MOVE = np.dtype([("agent", np.uintp), ("from", np.intc), ("to", np.intc)])


def _all(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


_RESERVED = [("reserved", c_uint64 * 8)]


class Error(Structure):
    _fields_ = [("message", c_char * MESSAGE_SIZE)]


class Rows(Structure):
    _fields_ = _all(c_void_p, "start sector agents")


class Graph(Structure):
    _fields_ = [("count", c_int), ("areas", c_bool), *_all(c_void_p, "first_path first_point x y"),
                ("neighbours", Rows), ("name", POINTER(c_char_p))]


class World(Structure):
    _fields_ = [*_all(c_double, "x0 y0 x1 y1 sector_size view"),
                *_all(c_bool, "periodic_x periodic_y"), ("cells", c_void_p), ("dimensions", c_int),
                *_all(c_double, "z0 z1"), ("periodic_z", c_bool), ("graph", c_void_p), *_RESERVED]


class Box(Structure):
    _fields_ = _all(c_double * 3, "low high")


class Costs(Structure):
    _fields_ = [*_all(c_double, " ".join(PRICES)), ("reserved", c_double * (16 - len(PRICES)))]


class Config(Structure):
    _fields_ = [("partitioner", c_char_p), ("type", c_void_p), ("ranks", c_int), ("seed", c_uint64),
                ("ticks_per_frame", c_double), ("costs", POINTER(Costs)), ("world", World),
                *_RESERVED]


class Agents(Structure):
    _fields_ = [("count", c_size_t), *_all(c_void_p, "id x y weight z rank sector box"), *_RESERVED]


class Assignment(Structure):
    _fields_ = [*_all(c_void_p, "rank moves"), ("move_count", c_size_t),
                *_all(c_void_p, "cell_owner sector_owner boxes cuts"), *_RESERVED]


class Records(Structure):
    _fields_ = [*_all(c_size_t, "count size"), ("bytes", c_void_p)]


class HaloPlan(Structure):
    _fields_ = [("count", c_size_t), *_all(c_void_p, "agent to"), ("shift", c_void_p * 3),
                *_RESERVED]


class Sectors(Structure):
    _fields_ = [*_all(c_int, "count dimensions"), ("view", c_double), ("box", Box),
                ("periodic", c_bool * 3), ("centre", c_void_p * 3), ("neighbours", Rows),
                ("graph", POINTER(Graph)), ("cells", c_int * 3), *_all(c_double * 3, "corner size"),
                *_all(c_void_p, "of_cell cell")]


class Census(Structure):
    _fields_ = [*_all(c_void_p, "agents load"), *_all(Rows, "sees arrivals"), ("recent", c_void_p)]


class Items(Structure):
    _fields_ = [("count", c_int),
                *_all(c_void_p, "id x y z load agents sector previous recorded"), *_RESERVED]


class Setup(Structure):
    _fields_ = [*_all(c_int, "level ranks"), ("seed", c_uint64), ("interval_ticks", c_double),
                ("costs", Costs), ("sectors", POINTER(Sectors)), ("params", POINTER(c_double)),
                ("path", c_char_p), *_all(c_double, "trigger weight_unit")]


class Interval(Structure):
    _fields_ = _all(c_double, "ticks overhead imbalance halo halo_max migrations mean_work")


class Call(Structure):
    _fields_ = [("setup", c_void_p), *_all(c_int64, "number frame"), ("tick", c_double),
                ("items", Items), ("census", POINTER(Census)), ("box", Box),
                ("last", POINTER(Interval))]


class Param(Structure):
    _fields_ = [("name", c_char_p), ("kind", c_int), *_all(c_double, "initial min max"),
                *_all(c_char_p, "tries help"), ("reserved", c_uint64 * 4)]


Start = CFUNCTYPE(c_int, *[c_void_p] * 3)
Assign = CFUNCTYPE(c_int, *[c_void_p] * 4)
Cut = CFUNCTYPE(c_int, *[c_void_p] * 5)
Stop = CFUNCTYPE(None, c_void_p)
RecoverBoxes = CFUNCTYPE(c_int, *[c_void_p] * 5)


class PartitionerType(Structure):
    _fields_ = [("abi_version", c_int), *_all(c_char_p, "name summary"), ("params", POINTER(Param)),
                ("default_level", c_int), ("interval_ticks", c_double * 8),
                *_all(c_bool, "from_scratch uses_costs needs_mpi"), ("state_size", c_size_t),
                ("start", Start), ("assign", Assign), ("stop", Stop), ("cut", Cut),
                *_all(c_bool, "works_in_3d works_without_grid learns"), ("context", c_void_p),
                ("state_size_per_rank", c_size_t),
                *_all(c_int, "distribution operations_per_item"), ("reserved", c_uint64 * 32)]


# ctypes would make a class for each length, so all arrays are cut from this one.
_Memory = c_char * (1 << (8 * ctypes.sizeof(c_void_p) - 2))


def borrow(address: int, count: int, dtype: DTypeLike) -> NDArray[Any]:
    """The library's own memory as an array."""
    if count == 0:
        return np.empty(0, dtype)
    memory: Any = _Memory.from_address(address)
    return np.frombuffer(memory, dtype, count)


def copy(address: int, count: int, dtype: DTypeLike) -> NDArray[Any]:
    return borrow(address, count, dtype).copy()


def whole(values: ArrayLike, dtype: DTypeLike, name: str) -> NDArray[Any]:
    """The values as integers of that type. NumPy would round or wrap those that do not fit."""
    given = np.asarray(values)
    with np.errstate(invalid="ignore"):
        converted = np.ascontiguousarray(given, dtype)
    if converted is not given and not np.array_equal(converted, given):
        limits = np.iinfo(converted.dtype)
        raise ValueError(f"{name} has {given[converted != given].flat[0]}; give whole numbers "
                         f"from {limits.min} to {limits.max}")
    return converted
