"""The structs for ctypes must be those of the headers."""
import ctypes
import os
import re
import subprocess
import unittest

from crowdcut import abi

# Those that Python allocates, or that stand within another.
WHOLE = {"Agents", "Assignment", "Box", "Config", "Costs", "Error", "HaloPlan", "Items", "Param",
         "Records", "Rows", "World"}


def claims():
    yield f"CROWDCUT_ABI_VERSION == {abi.VERSION} && CROWDCUT_LEVEL_COUNT == {len(abi.LEVELS)}"
    yield f"sizeof(crowdcut_cut) == {abi.CUT.itemsize}"
    yield f"sizeof(crowdcut_move) == {abi.MOVE.itemsize}"
    yield f"sizeof(crowdcut_partitioner_type) <= {ctypes.sizeof(abi.PartitionerType)}"
    yield f"offsetof(crowdcut_costs, reserved) == {abi.Costs.reserved.offset}"
    for name, value in vars(abi).items():
        if re.match("OK|ERR_|PARAM_|MESSAGE_", name):
            yield f"CROWDCUT_{name} == {value}"
        if isinstance(value, type) and value.__base__ is ctypes.Structure:
            struct = "crowdcut" + re.sub("[A-Z]", r"_\g<0>", name).lower()
            if name in WHOLE:
                yield f"sizeof({struct}) == {ctypes.sizeof(value)}"
            for member, kind in value._fields_:
                if member != "reserved":
                    yield f"offsetof({struct}, {member}) == {getattr(value, member).offset}"
                    yield f"sizeof(({struct}){{0}}.{member}) == {ctypes.sizeof(kind)}"


class Abi(unittest.TestCase):
    def test_layout(self):
        program = '#include "crowdcut_mpi.h"\n' + "".join(
            f'_Static_assert({claim}, "{claim}");\n' for claim in claims())
        self.assertIn("offsetof(crowdcut_call, last)", program)
        headers = os.path.join(os.environ["CROWDCUT_SOURCE_DIR"], "partitioners")
        subprocess.run(["mpicc", "-fsyntax-only", "-I", headers, "-xc", "-"], input=program,
                       text=True, check=True, env={**os.environ, "LD_PRELOAD": ""})
