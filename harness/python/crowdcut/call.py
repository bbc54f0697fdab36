"""What a partitioner in Python is shown.

Each array is copied out of the library when it is first read, so it may be changed and kept.
"""
import os
from functools import cached_property
from types import SimpleNamespace
from typing import Any, Mapping, NamedTuple, Optional

import numpy as np
from numpy.typing import NDArray

from . import abi

Reals = NDArray[np.float64]
Counts = NDArray[np.int64]
Indices = NDArray[np.intc]


class Rows(NamedTuple):
    """Sparse rows: row i holds entries start[i] to start[i + 1] - 1."""
    start: Indices
    sector: Indices
    agents: Optional[Counts]


class Interval(NamedTuple):
    """What the ticks since the last call cost, as the columns of runs.csv count it."""
    ticks: float
    overhead: float
    imbalance: float
    halo: float
    halo_max: float
    migrations: float
    mean_work: float


def _copy_rows(rows: abi.Rows, count: int) -> Rows:
    start = abi.copy(rows.start, count + 1, np.intc)
    entries = int(start[-1])
    agents = abi.copy(rows.agents, entries, np.int64) if rows.agents or not entries else None
    return Rows(start, abi.copy(rows.sector, entries, np.intc), agents)


class Sectors:
    """The world. Its arrays have a row for each sector."""

    def __init__(self, sectors: abi.Sectors) -> None:
        axes = sectors.dimensions
        self.count: int = sectors.count
        self.dimensions: int = axes
        self.view: float = sectors.view
        self.periodic: tuple[bool, ...] = tuple(sectors.periodic[:axes])
        self.shape: tuple[int, ...] = tuple(sectors.cells[:axes])
        self.size: tuple[float, ...] = tuple(sectors.size[:axes])
        self.centre: Reals = np.column_stack(
            [abi.borrow(address, self.count, np.float64) for address in sectors.centre[:axes]])
        self.neighbours = _copy_rows(sectors.neighbours, self.count)
        self._cell = abi.copy(sectors.cell, self.count, np.intc) if sectors.cell else None
        names = sectors.graph.contents.name if sectors.graph else None
        self.names = [os.fsdecode(name) for name in names[:self.count]] if names else None

    @cached_property
    def cell(self) -> NDArray[np.intp]:
        """Each sector's column, row and, in three dimensions, layer."""
        if self._cell is None:
            raise ValueError("these sectors are no grid; leave out --sectors, or use their centre")
        return np.column_stack(np.unravel_index(self._cell, self.shape, order="F"))


class Run:
    """What stays the same from call to call."""

    def __init__(self, setup: abi.Setup, params: Mapping[str, Any]) -> None:
        self.level: str = abi.LEVELS[setup.level]
        self.ranks: int = setup.ranks
        self.seed: int = setup.seed
        self.interval: float = setup.interval_ticks
        self.weight_unit: float = setup.weight_unit
        self.costs = SimpleNamespace(**{name: getattr(setup.costs, name) for name in abi.PRICES})
        self.params = params
        self.sectors = Sectors(setup.sectors.contents)
        self.state: dict[str, Any] = {}
        self.rng = np.random.default_rng(setup.seed)


class Call(Run):
    """One call. The items are all sectors, empty ones too, or the agents in order of id."""

    def __init__(self, run: Run, call: abi.Call, owner: int, cuts: Optional[int] = None) -> None:
        self.__dict__.update(run.__dict__)
        self.number: int = call.number
        self.frame: int = call.frame
        self.tick: float = call.tick
        self.count: int = call.items.count
        self._call: Optional[abi.Call] = call
        self._owner = owner
        self._cuts = cuts

    def _end(self) -> None:
        self._call = None

    @property
    def _open(self) -> abi.Call:
        if self._call is None:
            raise RuntimeError("this call is over; keep the arrays that you need, not the call")
        return self._call

    def _items(self, name: str, dtype: Any) -> NDArray[Any]:
        return abi.copy(getattr(self._open.items, name), self.count, dtype)

    def _needs(self, *levels: str) -> abi.Call:
        if self.level not in levels:
            raise ValueError(f"only level {' or '.join(levels)} has that, and this is {self.level}")
        return self._open

    @cached_property
    def id(self) -> NDArray[np.uint64]:
        return self._items("id", np.uint64)

    @cached_property
    def x(self) -> Reals:
        return self._items("x", np.float64)

    @cached_property
    def y(self) -> Reals:
        return self._items("y", np.float64)

    @cached_property
    def z(self) -> Optional[Reals]:
        return self._items("z", np.float64) if self.sectors.dimensions == 3 else None

    @cached_property
    def position(self) -> Reals:
        """A row for each item, and a column for each axis."""
        return np.column_stack([abi.borrow(getattr(self._open.items, axis), self.count, np.float64)
                                for axis in "xyz"[:self.sectors.dimensions]])

    @cached_property
    def load(self) -> Counts:
        return self._items("load", np.int64)

    @cached_property
    def agents(self) -> Counts:
        """How many migrate if the item changes rank."""
        return self._items("agents", np.int64)

    @cached_property
    def sector(self) -> Indices:
        self._needs("sectors", "agents")
        return self._items("sector", np.intc)

    @cached_property
    def previous(self) -> Indices:
        """The rank before this call; -1 for a new item."""
        return self._items("previous", np.intc)

    @cached_property
    def owner(self) -> Indices:
        """The rank that each item would have without this call."""
        self._needs("sectors", "agents")
        return abi.copy(self._owner, self.count, np.intc)

    @cached_property
    def cuts(self) -> list[tuple[int, int, float]]:
        """The cuts in force, as `cut` returns them."""
        self._needs("regions")
        return list(abi.borrow(self._cuts or 0, self.ranks - 1, abi.CUT).tolist())

    @cached_property
    def sees(self) -> Rows:
        """The other sectors that are seen from each, and by how many agents."""
        return _copy_rows(self._needs("sectors").census.contents.sees, self.count)

    @cached_property
    def arrivals(self) -> Rows:
        """The sectors that each one's agents came from since the last call."""
        return _copy_rows(self._needs("sectors").census.contents.arrivals, self.count)

    @cached_property
    def recent(self) -> Counts:
        """Each sector's agents, summed over the last 10 ticks."""
        return abi.copy(self._needs("sectors").census.contents.recent, self.count, np.int64)

    @cached_property
    def box(self) -> Reals:
        """The world's lower and upper corner in this frame."""
        box, axes = self._open.box, self.sectors.dimensions
        return np.array([box.low[:axes], box.high[:axes]])

    @cached_property
    def last(self) -> Optional[Interval]:
        """None in the first call, and in a simulator, where nothing is scored."""
        last = self._open.last
        return Interval(*(getattr(last[0], name) for name in Interval._fields)) if last else None
