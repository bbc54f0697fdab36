"""Data frames and arrays in, and out."""
import subprocess
import tempfile
import unittest
from pathlib import Path

import crowdcut
import numpy as np
import pandas as pd
from crowdcut import native

OPTIONS = dict(partitioners=["kmeans", "metis"], ranks=3, view=2, ticks_per_frame=1, no_plots=True,
               jobs=1)
POSITIONS = (np.random.default_rng(1).uniform(-20, 20, (1, 50, 2))
             + np.arange(6)[:, None, None] * [0.3, 0.1])


def table():
    frame, agent = np.indices(POSITIONS.shape[:2]).reshape(2, -1)
    x, y = POSITIONS.reshape(-1, 2).T
    return pd.DataFrame(dict(frame=frame, id=agent, x=x, y=y))


def runs(source, **options):
    return crowdcut.compare(source, **{**OPTIONS, **options}).runs.drop(columns="source")


class Data(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def test_every_form_gives_the_result_of_the_file(self):
        data = table()
        data.to_csv(self.folder / "run.csv", index=False)
        expected = runs(self.folder / "run.csv")
        self.assertEqual(list(expected.status), ["ok", "ok"])
        mesa = pd.DataFrame(dict(Step=data.frame, AgentID=data.id, pos=list(zip(data.x, data.y))))
        forms = dict(
            table=data, shuffled=data.sample(frac=1, random_state=1), array=POSITIONS,
            frames=list(POSITIONS), records=data.to_records(index=False),
            columns={name: list(data[name]) for name in data},
            nullable=data.astype({"id": "Int64", "frame": "uint8", "x": "Float64"}),
            mesa=mesa.set_index(["Step", "AgentID"]),
            vectors=mesa.assign(pos=[np.array(pos) for pos in mesa.pos]),
            extras=data.assign(remark='a "b", c\nd', seen=True, when=pd.Timestamp(0)))
        for name, form in forms.items():
            with self.subTest(name):
                pd.testing.assert_frame_equal(runs(form), expected)

    def test_frames_come_back_as_they_went_in(self):
        data = table().round(3).assign(weight=lambda rows: 0.5 + rows.id % 2, rank=1)
        data.loc[7, "x"] = np.nan
        data["x"] = data.x.astype(np.float32)
        found = list(crowdcut.frames(data, frame_dt=0.5))
        self.assertEqual([frame.time for frame in found], [0, 0.5, 1, 1.5, 2, 2.5])
        kept = data.dropna().astype({"x": float}).round(3)
        for name in "id", "x", "y", "weight", "rank":
            np.testing.assert_array_equal(
                np.concatenate([getattr(frame, name) for frame in found]), kept[name])
        self.assertIsNone(found[0].z)

    def test_text_ids_keep_their_spelling(self):
        names = ['é, "a"', "b"]
        data = dict(frame=[0, 0], id=names, x=[1, 2], y=[0, 0])
        frame, = crowdcut.frames(data)
        self.assertEqual(dict(zip(frame.label, frame.x)), dict(zip(names, [1, 2])))

    def test_a_scenario_is_thinned_and_may_be_left_early(self):
        every = list(crowdcut.frames("groups", duration=0.4))
        some = list(crowdcut.frames("groups", duration=0.4, every=4))
        self.assertEqual([(frame.number, frame.ticks) for frame in some], [(0, 4), (1, 4), (2, 4)])
        np.testing.assert_array_equal(some[2].x, every[8].x)
        self.assertEqual(len(next(crowdcut.frames("groups")).id), 800)

    def test_info_and_record_take_arrays(self):
        cube = np.random.default_rng(2).uniform(0, 9, (3, 200, 3))
        crowdcut.record(cube, self.folder / "cube.trace")
        found = crowdcut.info(self.folder / "cube.trace")
        self.assertEqual((found["dimensions"], found["rows"]), (3, 600))

    def test_a_notebook_shows_a_picture_and_text_stays_text(self):
        path = self.folder / "<b>.csv"
        table().to_csv(path, index=False)
        results = crowdcut.compare(path, **{**OPTIONS, "no_plots": False})
        self.assertIn('src="data:image/png;base64,iVBOR', results._repr_html_())
        self.assertNotIn("<b>", results._repr_html_())
        self.assertEqual(len(results.summary), 2)
        folder = results.folder
        del results
        self.assertFalse(folder.exists())

    def test_a_kept_folder_can_be_checked_and_is_not_overwritten(self):
        out = self.folder / "kept"
        crowdcut.compare(table(), out=out, **OPTIONS)
        with self.assertRaises(FileExistsError):
            crowdcut.compare(table().assign(x=1), out=out, **OPTIONS)
        with self.assertRaisesRegex(crowdcut.Error, "force"):
            crowdcut.compare("groups", out=out, **OPTIONS)
        subprocess.run([native.PROGRAM, "check", out], check=True, stdout=subprocess.DEVNULL)

    def test_a_refusal_shows_the_lines_that_work(self):
        path = self.folder / 'a "b".npy'
        np.save(path, POSITIONS)
        with self.assertRaises(crowdcut.Error) as refusal:
            crowdcut.info(path)
        lines = str(refusal.exception).splitlines()[1:]
        self.assertEqual(len(lines), 3)
        scope = {}
        exec("\n".join(lines[:2]), scope)
        np.testing.assert_array_equal(scope["data"], POSITIONS)
        self.assertEqual(lines[2], "print(crowdcut.compare(data))")
        for start, reader in ((b"PAR1", "read_parquet"), (b"\x89HDF\r\n", "read_hdf"),
                              (b"\xdf\x65" * 4, "gsd.hoomd"), (b"PK\3\4xl/workbook", "read_excel")):
            path.write_bytes(start + bytes(99))
            with self.assertRaisesRegex(crowdcut.Error, reader):
                crowdcut.info(path)

    def test_faults_are_named(self):
        with self.assertRaisesRegex(crowdcut.Error, "kmeans"):
            runs(table(), partitioners="kmaens")
        with self.assertRaisesRegex(crowdcut.Error, "--columns"):
            runs(table().rename(columns={"x": "foo", "y": "bar"}))
        with self.assertRaisesRegex(crowdcut.Error, "missing.csv"):
            list(crowdcut.frames("missing.csv"))
        with self.assertRaisesRegex(ValueError, "equally long"):
            runs(dict(x=[1], y=[1, 2]))
        with self.assertWarnsRegex(RuntimeWarning, "records no ranks"):
            self.assertEqual(runs(table(), partitioners="kmeans,given").status[0], "ok")
