"""Any partitioner, called from a simulator's own loop."""
import ctypes
import functools
import importlib
import math
import os
import weakref
from ctypes import byref, c_size_t, c_void_p
from typing import Any, Mapping, NamedTuple, Optional, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import abi, native
from .plugin import Plugin


class Assignment(NamedTuple):
    rank: NDArray[np.intc]  # for each agent, in the order given
    moves: NDArray[Any]  # the fields "agent" (an index), "from" and "to"
    cell_owner: Optional[NDArray[np.intc]]  # at level sectors, as [column, row] or with the layer
    boxes: Optional[NDArray[np.float64]]  # at level regions, as [rank, lower or upper corner, axis]


class HaloPlan(NamedTuple):
    """The copies of this rank's agents that ranks need."""
    agent: NDArray[np.uintp]
    to: NDArray[np.intc]
    shift: NDArray[np.float64]  # to add to each copy's position, for a periodic image


@functools.cache
def _builtins() -> dict[str, abi.PartitionerType]:
    library = native.library()
    library.crowdcut_builtin_at.restype = c_void_p
    types = (abi.PartitionerType.from_address(library.crowdcut_builtin_at(c_size_t(index)))
             for index in range(library.crowdcut_builtin_count()))
    return {each.name.decode(): each for each in types}


def _world(corners: Sequence[float], sector_size: float, view: float, periodic: str) -> abi.World:
    axes = len(corners) // 2
    if len(corners) not in (4, 6):
        raise ValueError("world must be (x0, y0, x1, y1) or (x0, y0, z0, x1, y1, z1)")
    if periodic != "none" and set(periodic) - set("xyz"[:axes]):
        raise ValueError(f"periodic is {periodic!r}; give any of the letters {'xyz'[:axes]}")
    world = abi.World(sector_size=sector_size, view=view, dimensions=axes)
    for index, axis in enumerate("xyz"[:axes]):
        setattr(world, axis + "0", corners[index])
        setattr(world, axis + "1", corners[axes + index])
        setattr(world, "periodic_" + axis, axis in periodic)
    return world


def _agents(columns: Mapping[str, Optional[ArrayLike]]) -> tuple[abi.Agents, object]:
    """Also gives what must be kept for as long as the struct is used."""
    whole: dict[str, Any] = {"id": np.uint64, "weight": np.uint32, "rank": np.intc}
    arrays = {name: abi.whole(column, whole[name], name) if name in whole
              else np.ascontiguousarray(column, np.float64)
              for name, column in columns.items() if column is not None}
    count = len(arrays["x"])
    for name, array in arrays.items():
        if array.shape != (count,):
            raise ValueError(f"{name} has the shape {array.shape}; give {count} values, as for x")
    return abi.Agents(count, **{name: array.ctypes.data for name, array in arrays.items()}), arrays


class Partitioner:
    """`name` is as for -p: "kmeans:level=agents:every=10". `plugin` is a .py or .so file.

    With `comm`, an mpi4py communicator, each rank gives only its own agents, and every method is
    collective, `close` too. `costs` holds prices in agent steps; those that it lacks are 0.
    """

    def __init__(self, name: str, *, world: Sequence[float], sector_size: float, view: float,
                 ranks: int = 0, comm: Any = None, periodic: str = "", seed: int = 1,
                 ticks_per_frame: float = 1, costs: Optional[Mapping[str, float]] = None,
                 plugin: Any = None) -> None:
        self._library = native.library()
        self._plugin: Optional[Plugin] = None
        self._handle = c_void_p()
        self._ranks: int = ranks or (comm.Get_size() if comm is not None else 0)
        config = abi.Config(name.encode(), self._load(plugin), self._ranks, seed, ticks_per_frame,
                            world=_world(world, sector_size, view, periodic))
        if costs is not None:
            if set(costs) - set(abi.PRICES):
                raise ValueError(f"costs may name only {', '.join(abi.PRICES)}")
            config.costs = ctypes.pointer(abi.Costs(**costs))
        if getattr(_builtins().get(name.partition(":")[0]), "needs_mpi", False):
            importlib.import_module("mpi4py.MPI")  # which starts MPI
        cells = (ctypes.c_int * 3)()
        self._call("world_measure_axes", byref(config.world), cells)
        self._shape = tuple(cells[:config.world.dimensions])
        if comm is None:
            self._call("partitioner_create", byref(config), byref(self._handle))
        else:
            self._call("bridge_create", byref(config), comm.py2f(), byref(self._handle))
        # The collector runs at different times on each rank, so it must start nothing collective.
        self._finalizer = weakref.finalize(self, self._destroy, self._handle, self._plugin)
        if comm is not None:
            self._finalizer.detach()

    def _load(self, plugin: Any) -> Optional[int]:
        if plugin is None:
            return None
        if str(plugin).endswith(".py"):
            recover = ctypes.cast(self._library.crowdcut_bridge_boxes, abi.RecoverBoxes)
            self._plugin = Plugin(str(plugin), recover)
            return ctypes.addressof(self._plugin.type)
        ctypes.CDLL(self._library._name, ctypes.RTLD_GLOBAL)  # where it finds crowdcut_fail
        return ctypes.addressof(
            ctypes.c_int.in_dll(ctypes.CDLL(os.path.abspath(plugin)), "crowdcut_plugin"))

    def _call(self, function: str, *arguments: Any) -> None:
        err = abi.Error()
        if getattr(self._library, "crowdcut_" + function)(*arguments, byref(err)) == abi.OK:
            return
        if self._plugin and self._plugin.error:
            raised, self._plugin.error = self._plugin.error, None
            raise raised
        raise native.Error(err.message.decode(errors="replace"))

    @property
    def _open(self) -> c_void_p:
        if not self._handle:
            raise ValueError("the partitioner is closed")
        return self._handle

    @staticmethod
    def _destroy(handle: c_void_p, plugin: Optional[Plugin]) -> None:
        """Takes the plug-in only to keep it alive until now."""
        native.library().crowdcut_partitioner_destroy(handle)
        handle.value = None

    def close(self) -> None:
        self._destroy(self._handle, self._plugin)

    def __enter__(self) -> "Partitioner":
        return self

    def __exit__(self, failure: Optional[type], *details: object) -> None:
        # A rank that fails alone would wait here for the others for ever.
        if failure is None or self._finalizer.alive:
            self.close()

    def assign(self, x: ArrayLike, y: ArrayLike, z: Optional[ArrayLike] = None, *,
               id: Optional[ArrayLike] = None, weight: Optional[ArrayLike] = None,
               rank: Optional[ArrayLike] = None) -> Assignment:
        """Takes the next frame, runs the algorithm if it is due, and places every agent."""
        agents, _kept = _agents(dict(x=x, y=y, z=z, id=id, weight=weight, rank=rank))
        out = abi.Assignment()
        self._call("partitioner_assign", self._open, byref(agents), byref(out))
        cells = boxes = None
        if out.cell_owner:
            cells = abi.copy(out.cell_owner, math.prod(self._shape), np.intc).reshape(
                self._shape, order="F")
        if out.boxes:
            corners = abi.copy(out.boxes, 6 * self._ranks, np.float64).reshape(-1, 2, 3)
            boxes = corners[:, :, :len(self._shape)]
        return Assignment(abi.copy(out.rank, agents.count, np.intc),
                          abi.copy(out.moves, out.move_count, abi.MOVE), cells, boxes)

    def exchange(self, records: NDArray[Any], to: ArrayLike) -> NDArray[Any]:
        """Sends records[i] to rank to[i], and gives those that came, in order of their senders."""
        sent = np.ascontiguousarray(records)
        ranks = abi.whole(to, np.intc, "to")
        if sent.dtype.hasobject or ranks.shape != sent.shape[:1]:
            raise ValueError("give records without Python objects, and a rank for each")
        items = math.prod(sent.shape[1:])
        came = abi.Records()
        self._call("mpi_exchange", self._open,
                   abi.Records(len(sent), items * sent.itemsize, sent.ctypes.data),
                   c_void_p(ranks.ctypes.data), byref(came))
        return abi.copy(came.bytes, came.count * items, sent.dtype).reshape(-1, *sent.shape[1:])

    def plan_halo(self, x: ArrayLike, y: ArrayLike, z: Optional[ArrayLike] = None, *,
                  id: Optional[ArrayLike] = None, weight: Optional[ArrayLike] = None) -> HaloPlan:
        """Takes this rank's agents after they have gone to their ranks."""
        agents, _kept = _agents(dict(x=x, y=y, z=z, id=id, weight=weight))
        plan = abi.HaloPlan()
        self._call("mpi_plan_halo", self._open, byref(agents), byref(plan))
        shifts = [abi.borrow(shift, plan.count, np.float64)
                  for shift in plan.shift[:len(self._shape)]]
        return HaloPlan(abi.copy(plan.agent, plan.count, np.uintp),
                        abi.copy(plan.to, plan.count, np.intc), np.column_stack(shifts))

    def save(self) -> bytes:
        """The state after the latest frame, for a restart file."""
        address, size = c_void_p(), c_size_t()
        self._call("partitioner_save", self._open, byref(address), byref(size))
        return abi.borrow(address.value or 0, size.value, np.uint8).tobytes()

    def restore(self, saved: bytes) -> None:
        """Lets a new partitioner with the same settings go on as the saved one would have."""
        self._call("partitioner_restore", self._open, saved, c_size_t(len(saved)))
