"""Makes a crowdcut_partitioner_type of a Python file.

Runs share a process, and must not disturb each other. So each gets its own copy of the file's
globals and, in the program, `random` and `numpy.random` are seeded before each call.
"""
import ctypes
import math
import numbers
import os
import random
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, Callable, Iterator, Mapping, Optional

import numpy as np
from numpy.typing import NDArray

from . import abi
from .call import Call, Run

DEFAULT_INTERVAL = 25
_PARAM_KEYS = ("default", "min", "max", "tries", "help")


def _declare(name: str, given: Any) -> abi.Param:
    spec = given if isinstance(given, Mapping) else {"default": given}
    default = spec.get("default")
    if set(spec) - set(_PARAM_KEYS) or not isinstance(default, (numbers.Real, str)):
        raise TypeError(f"params[{name!r}] must be a number, a file name, or a dict with one of "
                        f"those as 'default', and any of {', '.join(_PARAM_KEYS[1:])}")
    param = abi.Param(name.encode(), abi.PARAM_PATH, help=spec.get("help", "").encode())
    if not isinstance(default, str):
        is_whole = isinstance(default, numbers.Integral)
        limits = (0, 1) if isinstance(default, bool) else (-1e15, 1e15)
        param.kind = abi.PARAM_INTEGER if is_whole else abi.PARAM_REAL
        param.initial = default
        param.min, param.max = spec.get("min", limits[0]), spec.get("max", limits[1])
        param.tries = "/".join(f"{value:.12g}" for value in spec.get("tries", ())).encode() or None
    return param


def _ranks_of(answer: Any, call: Call) -> NDArray[Any]:
    ranks = np.asarray(answer)
    if ranks.shape != (call.count,):
        found = "None" if answer is None else f"an array of shape {ranks.shape}"
        raise ValueError(f"assign returned {found}; return {call.count} ranks, one for each of "
                         "call.x")
    if ranks.dtype.kind not in "iub":
        ranks = abi.whole(ranks, np.intc, "what assign returned")
    if ranks.size and (ranks.min() < 0 or ranks.max() >= call.ranks):
        wrong = ranks[(ranks < 0) | (ranks >= call.ranks)][0]
        raise ValueError(f"assign returned the rank {wrong} in frame {call.frame}; ranks go from 0 "
                         f"to {call.ranks - 1}")
    return ranks


def _frames_of_user(error: BaseException) -> Iterator[traceback.FrameSummary]:
    own = os.path.dirname(_frames_of_user.__code__.co_filename)
    return (frame for frame in traceback.extract_tb(error.__traceback__)
            if os.path.dirname(frame.filename) != own)


def _seed_global_generators(seed: int, number: int) -> None:
    """Far quicker than saving and restoring their states."""
    mixed = (seed * 0x9E3779B1 + number) % (1 << 32)
    random.seed(mixed)
    np.random.seed(mixed)


class Plugin:
    """Must outlive all use of its `type`."""

    def __init__(self, path: str, recover_boxes: Callable[..., int], hosted: bool = False) -> None:
        self.error: Optional[BaseException] = None
        self._path = os.path.abspath(path)
        self._recover_boxes = recover_boxes
        self._hosted = hosted  # by the program, and not by a simulator in Python
        self._runs: dict[int, tuple[ModuleType, Run]] = {}
        if os.path.dirname(self._path) not in sys.path:
            sys.path.insert(0, os.path.dirname(self._path))
        self._code = compile(Path(path).read_bytes(), self._path, "exec", dont_inherit=True)
        module = self._execute()
        params = getattr(module, "params", {})
        if not isinstance(params, Mapping):
            raise TypeError("`params` must be a dict, as params = {'slack': 0.05}")
        self._params = [_declare(name, given) for name, given in params.items()]
        self._defaults = {name: given["default"] if isinstance(given, Mapping) else given
                          for name, given in params.items()}
        self.type = self._describe(module)

    def _execute(self) -> ModuleType:
        module = ModuleType("crowdcut_plugin_" + Path(self._path).stem)
        module.__file__ = self._path
        sys.modules[module.__name__] = module  # where dataclasses and pickle look for it
        exec(self._code, module.__dict__)
        return module

    def _describe(self, module: ModuleType) -> abi.PartitionerType:
        level = getattr(module, "level", None)
        levels = list(level) if isinstance(level, (list, tuple)) else [level]
        if not levels or any(level not in abi.LEVELS for level in levels):
            raise ValueError(f"`level` is {level!r}; set it to 'sectors', 'agents' or 'regions', "
                             "or to a list of those")
        if not hasattr(module, "assign") and not (levels == ["regions"] and hasattr(module, "cut")):
            raise ValueError("it needs a function assign(call), which returns the ranks")
        interval = getattr(module, "interval", DEFAULT_INTERVAL)
        if not isinstance(interval, numbers.Real) or not 0 < float(interval) < math.inf:
            raise ValueError(f"`interval` is {interval!r}; set it to the ticks between two calls")
        summary = (module.__doc__ or "a partitioner in Python").strip().partition("\n")[0]
        return abi.PartitionerType(
            abi.VERSION, os.fsencode(Path(self._path).stem), summary.encode(),
            (abi.Param * (len(self._params) + 1))(*self._params), abi.LEVELS.index(levels[0]),
            tuple(interval if level in levels else 0 for level in abi.LEVELS),
            from_scratch=bool(getattr(module, "from_scratch", False)),
            uses_costs=bool(getattr(module, "uses_costs", True)), works_in_3d=True,
            works_without_grid=True, learns=True,
            operations_per_item=getattr(module, "operations_per_item", 0),
            start=abi.Start(self._guarded(self._start)), stop=abi.Stop(self._stop),
            assign=abi.Assign(self._guarded(self._assign)), cut=abi.Cut(self._guarded(self._cut)))

    def _guarded(self, function: Callable[..., Optional[int]]) -> Callable[..., int]:
        """An exception cannot pass through C, and becomes a status. The last argument is `err`."""
        def guarded(*arguments: int) -> int:
            try:
                return function(*arguments) or abi.OK
            except BaseException as error:
                if self._hosted:
                    _report(error, arguments[-1])
                else:
                    self.error = error
                return abi.ERR_PARTITIONER
        return guarded

    def _start(self, state: int, address: int, err: int) -> None:
        setup = abi.Setup.from_address(address)
        params = {name: os.fsdecode(setup.path) or default if isinstance(default, str)
                  else type(default)(setup.params[index])
                  for index, (name, default) in enumerate(self._defaults.items())}
        if self._hosted:
            _seed_global_generators(setup.seed, -1)
        self._runs[state] = self._execute(), Run(setup, params)

    def _resume(self, state: int) -> tuple[ModuleType, Run]:
        module, run = self._runs[state]
        sys.modules[module.__name__] = module
        return module, run

    def _begin(self, state: int, address: int, owner: int,
               cuts: Optional[int] = None) -> tuple[ModuleType, Call]:
        module, run = self._resume(state)
        call = Call(run, abi.Call.from_address(address), owner, cuts)
        if self._hosted:
            _seed_global_generators(call.seed, call.number)
        return module, call

    def _assign(self, state: int, address: int, owner: int, err: int) -> None:
        module, call = self._begin(state, address, owner)
        try:
            abi.borrow(owner, call.count, np.intc)[:] = _ranks_of(module.assign(call), call)
        finally:
            call._end()

    def _cut(self, state: int, address: int, cuts: int, owner: int, err: int) -> Optional[int]:
        module, call = self._begin(state, address, owner, cuts)
        try:
            if not hasattr(module, "cut"):
                ranks = np.ascontiguousarray(_ranks_of(module.assign(call), call), np.intc)
                return self._recover_boxes(address, ranks.ctypes.data, cuts, owner, err)
            answer = module.cut(call)
        finally:
            call._end()
        tree = [] if answer is None else [tuple(cut) for cut in answer]
        if len(tree) != call.ranks - 1 or any(len(cut) != 3 for cut in tree):
            raise ValueError(f"cut must return {call.ranks - 1} cuts, each as (axis, parts_below, "
                             "position)")
        abi.borrow(cuts, len(tree), abi.CUT)[:] = np.array(tree, abi.CUT)
        return None

    def _stop(self, state: int) -> None:
        if state in self._runs:
            module, run = self._resume(state)
            del self._runs[state], sys.modules[module.__name__]
            if hasattr(module, "stop"):
                module.stop(run.state)
            module.__dict__.clear()  # which closes the files that it left open


# ---- In the program ----

_loaded: dict[bytes, Plugin] = {}
_printed: set[str] = set()


def _report(error: BaseException, err: int) -> None:
    """Prints the traceback, once for each place, and leaves it in `err` as one line."""
    frames = list(_frames_of_user(error))
    places = "".join(f"; {Path(frame.filename).name}, line {frame.lineno}, in {frame.name}"
                     for frame in reversed(frames))
    message = " ".join(f"{type(error).__name__}: {error}{places}".split())
    if frames and places not in _printed:
        _printed.add(places)
        shown = traceback.TracebackException.from_exception(error)
        shown.stack = traceback.StackSummary.from_list(frames)
        sys.stderr.write("".join(shown.format()))
    abi.Error.from_address(err).message = (
        message.encode(errors="replace")[:abi.MESSAGE_SIZE // 2].decode(errors="ignore").encode())


def host(path: bytes, recover_boxes: int, out: int, err: int) -> None:
    """Stores the type's address at `out`, or else a message in `err`."""
    try:
        if path not in _loaded:
            _loaded[path] = Plugin(os.fsdecode(path), abi.RecoverBoxes(recover_boxes), hosted=True)
        ctypes.c_void_p.from_address(out).value = ctypes.addressof(_loaded[path].type)
    except BaseException as error:
        _report(error, err)
