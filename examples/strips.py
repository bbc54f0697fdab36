"""strips of equal load

The same as strips.c, as a plug-in in Python:

    crowdcut compare corridor --plugin strips.py -p strips:rows=0/1,metis
"""
import numpy as np

level = ["sectors", "agents"]
interval = 250
params = {"rows": {"default": 0, "min": 0, "max": 1, "tries": [0, 1],
                   "help": "1 makes the strips of rows, 0 of columns"}}


def assign(call):
    line = call.sectors.cell[call.sector, call.params["rows"]]
    load = np.bincount(line, weights=call.load).astype(np.int64)
    load_before = np.cumsum(load) - load
    return load_before[line] * call.ranks // (load.sum() + 1)
