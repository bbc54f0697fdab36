"""A model in the style of Mesa that asks crowdcut from its own loop which rank each bird is on.

    python3 flock.py [PARTITIONER]
"""
import sys

import crowdcut
import numpy as np

SIDE, RANKS = 100, 4


class Bird:
    def __init__(self, unique_id, model):
        self.unique_id = unique_id
        self.model = model
        self.pos = model.rng.normal(30, 8, 2) % SIDE
        self.velocity = model.rng.normal(0.2, 0.1, 2)
        self.rank = None

    def step(self):
        self.velocity += 0.05 * (self.model.heading - self.velocity)
        self.pos = (self.pos + self.velocity) % SIDE


class Flock:
    def __init__(self, count, partitioner):
        self.rng = np.random.default_rng(1)
        self.agents = [Bird(unique_id, self) for unique_id in range(count)]
        self.partitioner = crowdcut.Partitioner(partitioner, ranks=RANKS, world=(0, 0, SIDE, SIDE),
                                                periodic="xy", sector_size=2, view=2)
        self.migrations = 0

    def step(self):
        self.heading = np.mean([bird.velocity for bird in self.agents], axis=0)
        for bird in self.agents:
            bird.step()
        x, y = np.transpose([bird.pos for bird in self.agents])
        placed = self.partitioner.assign(x, y, id=[bird.unique_id for bird in self.agents])
        for bird, rank in zip(self.agents, placed.rank):
            bird.rank = rank
        self.migrations += len(placed.moves)


if __name__ == "__main__":
    model = Flock(400, sys.argv[1] if len(sys.argv) > 1 else "lookahead:level=agents")
    for step in range(201):
        model.step()
        if step % 50 == 0:
            birds = np.bincount([bird.rank for bird in model.agents], minlength=RANKS)
            print(f"step {step}: birds by rank {birds}, {model.migrations} migrations so far")
