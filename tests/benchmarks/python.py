"""See python.sh."""
import os
import sys
import tempfile
import time

import crowdcut
import numpy as np
import pandas as pd

# It reads three arrays and returns a fourth. Two runs take turns, as in a comparison.
IDLE = """level = "agents"
params = {"copy": 0}
def assign(call):
    call.x, call.y, call.load
    return call.owner
"""


def crossing():
    with open("idle.py", "w") as file:
        file.write(IDLE)
    for agents in 100, 1000, 10000:
        results = crowdcut.compare("sync", agents=agents, duration=40,
                                   plugin="idle.py", partitioners="idle:copy=0/1", every=1,
                                   no_plots=True, jobs=1)
        each = results.timings.partition_s.sum() / results.runs.calls.sum()
        print(f"{agents} agents: {1e6 * each:.0f} microseconds a call")


def timed(action):
    start, used = time.perf_counter(), sum(os.times()[:4])
    return action(), time.perf_counter() - start, sum(os.times()[:4]) - used


def data_frame(rows=5_000_000):
    agents, frames = 5000, int(rows) // 5000
    rng = np.random.default_rng(int(os.environ.get("SEED", 1)))
    steps = rng.normal(0, 0.03, (agents, 2)) + rng.normal(0, 0.01, (frames, agents, 2))
    x, y = (rng.uniform(0, 200, (agents, 2)) + steps.cumsum(axis=0)).reshape(-1, 2).T
    frame, agent = np.indices((frames, agents)).reshape(2, -1)
    data = pd.DataFrame(dict(frame=frame, id=agent, x=x, y=y))
    options = dict(view=2, ticks_per_frame=1, no_plots=True)

    def through_file():
        data.to_csv("data.csv", index=False)
        return crowdcut.compare("data.csv", **options).runs

    direct, direct_s, direct_cpu_s = timed(lambda: crowdcut.compare(data, **options).runs)
    written, written_s, written_cpu_s = timed(through_file)
    pd.testing.assert_frame_equal(direct.drop(columns="source"), written.drop(columns="source"))
    print(f"{len(data)} rows, {len(direct)} runs: {direct_s:.2f} s as a data frame, "
          f"{written_s:.2f} s through to_csv, {written_s / direct_s:.1f} times as fast "
          f"({written_cpu_s / direct_cpu_s:.1f} by processor time)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        parts = {"crossing": crossing, "data-frame": data_frame}
        for name in sys.argv[1:2] or parts:
            parts[name](*sys.argv[2:])
