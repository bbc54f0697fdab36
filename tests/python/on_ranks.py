"""Particles on MPI ranks must get the ranks that one process gives them, and all their halo."""
import os
import sys

import crowdcut
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
settings = dict(world=(0, 0, 60, 30), sector_size=3, view=2)
if sys.argv[1].startswith("strips"):
    settings["plugin"] = os.path.join(os.environ["CROWDCUT_SOURCE_DIR"], "examples", "strips.py")

everyone = np.zeros(600, [("id", "u8"), ("x", "f8"), ("y", "f8")])
everyone["id"] = np.arange(len(everyone))
everyone["x"], everyone["y"] = np.random.default_rng(1).uniform(0, 30, (2, len(everyone)))
own = everyone.copy() if comm.rank == 0 else everyone[:0].copy()

serial = crowdcut.Partitioner(sys.argv[1], ranks=comm.size, **settings)
present = np.zeros(len(everyone), int)
with crowdcut.Partitioner(sys.argv[1], comm=comm, **settings) as partitioner:
    for step in range(5):
        everyone["x"] += 4
        own["x"] += 4
        own = partitioner.exchange(own, partitioner.assign(own["x"], own["y"], id=own["id"]).rank)
        present = serial.assign(everyone["x"], everyone["y"], rank=present).rank
        assert sorted(own["id"]) == list(everyone["id"][present == comm.rank]), step
        assert 100 < len(own) < 300, len(own)

        plan = partitioner.plan_halo(own["x"], own["y"], id=own["id"])
        halo = partitioner.exchange(own[plan.agent], plan.to)
        distance = np.hypot(*(everyone[axis][:, None] - own[axis] for axis in "xy")).min(axis=1)
        assert set(everyone["id"][distance < 1.99]) <= {*own["id"], *halo["id"]}, step
        assert plan.shift.shape == (len(plan.to), 2)

if comm.rank == 0:  # the program that it starts is no rank of this job
    results = crowdcut.compare(["groups"], duration=0.1, partitioners="kmeans", no_plots=True)
    assert list(results.runs.status) == ["ok"]
