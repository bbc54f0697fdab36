"""Partitioners from a simulator's own loop."""
import os
import tempfile
import unittest
from pathlib import Path

import crowdcut
import numpy as np
import pandas as pd
from crowdcut import partitioner

WORLD = dict(world=(0, 0, 500, 500), sector_size=10, view=5, ranks=4)
STRIPS = Path(os.environ["CROWDCUT_SOURCE_DIR"], "examples", "strips.py")


class Library(unittest.TestCase):
    def test_it_gives_the_ranks_of_replay(self):
        frames = list(crowdcut.frames("groups", duration=1))
        for name, plugin in ("kmeans:level=agents", None), ("strips:every=3", STRIPS):
            results = crowdcut.compare("groups", duration=1, partitioners=name, plugin=plugin,
                                       ranks=4, assignments=True, no_plots=True, jobs=1)
            placing = crowdcut.Partitioner(name, plugin=plugin, **WORLD)
            ranks = [placing.assign(frame.x, frame.y, id=frame.id).rank for frame in frames]
            replayed = results.table("assignments")["rank"]
            np.testing.assert_array_equal(np.concatenate(ranks), replayed)

    def test_every_built_in_places_every_agent(self):
        x, y = np.random.default_rng(1).uniform(0, 500, (2, 2000))
        for name in set(partitioner._builtins()) - {"planned"}:
            with self.subTest(name), crowdcut.Partitioner(name, **WORLD) as placing:
                self.assertEqual(set(placing.assign(x, y).rank), {0, 1, 2, 3})

    def test_moves_cells_and_boxes(self):
        settings = dict(world=(0, 0, 30, 20), sector_size=10, view=1, ranks=3)
        placing = crowdcut.Partitioner("static", **settings)
        first = placing.assign(pd.Series([5, 15]), [5, 5], id=[8, 7])
        self.assertEqual(first.cell_owner.tolist(), [[0, 0], [1, 1], [2, 2]])
        self.assertEqual(placing.assign([5, 25], [5, 5], id=[8, 7]).moves.tolist(), [(1, 1, 2)])
        self.assertEqual(first.rank.tolist(), [0, 1])
        self.assertEqual(len(placing.assign([], []).rank), 0)
        boxes = crowdcut.Partitioner("static:level=regions", **settings).assign([1], [1]).boxes
        np.testing.assert_allclose(boxes[1], [[10, 0], [20, 20]])

    def test_a_restored_one_goes_on_alike(self):
        x, y = np.random.default_rng(2).uniform(0, 300, (2, 500))
        first, second = (crowdcut.Partitioner("kmeans:every=1", **WORLD) for _ in range(2))
        first.assign(x, y)
        second.restore(first.save())
        np.testing.assert_array_equal(first.assign(x + 99, y).moves, second.assign(x + 99, y).moves)

    def test_faults_are_named(self):
        with self.assertRaisesRegex(crowdcut.Error, "kmeans"):
            crowdcut.Partitioner("kmaens", **WORLD)
        placing = crowdcut.Partitioner("kmeans", **WORLD)
        with self.assertRaisesRegex(ValueError, "weight has 0.5"):
            placing.assign([1], [1], weight=[0.5])
        with self.assertRaisesRegex(ValueError, "give 2 values"):
            placing.assign([1, 2], [1])
        placing.close()
        with self.assertRaisesRegex(ValueError, "closed"):
            placing.assign([1], [1])

    def test_a_plugin_raises_its_own_exception(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "faulty.py")
            path.write_text("level = 'agents'\ndef assign(call): return 1 / 0\n")
            with self.assertRaises(ZeroDivisionError):
                crowdcut.Partitioner("faulty", plugin=path, **WORLD).assign([1], [1])
