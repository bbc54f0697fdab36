"""a power diagram whose sites follow the load

Each item goes to the site with the least squared distance minus the site's weight. A site moves
towards the middle of its load, and its weight falls while it has too much.

    crowdcut compare groups --plugin power.py -p power,kmeans,lookahead
"""
import numpy as np

level = ["agents", "sectors"]
interval = 25
params = {
    "slack": {"default": 0.1, "min": 0, "max": 10, "tries": [0.02, 0.1, 0.3],
              "help": "excess load that is tolerated"},
    "rounds": {"default": 20, "min": 1, "max": 1000, "help": "the most in one call"},
}


def assign(call):
    points, load, ranks, state = call.position, call.load, call.ranks, call.state
    if load.sum() == 0:
        return call.owner
    mean = load.sum() / ranks
    if not state:
        state["sites"] = points[call.rng.choice(call.count, ranks, p=load / load.sum())]
        state["weights"] = np.zeros(ranks)
    elif np.bincount(call.owner, load).max() <= (1 + call.params["slack"]) * mean:
        return call.owner  # migrations are dear, so nothing moves without need
    sites, weights = state["sites"], state["weights"]

    for _ in range(call.params["rounds"]):
        squares = ((points[:, None] - sites) ** 2).sum(axis=2)
        owner = (squares - weights).argmin(axis=1)
        held = np.bincount(owner, load, ranks)
        if held.max() <= (1 + call.params["slack"] / 2) * mean:
            break
        for rank in range(ranks):
            # A site without load starts again in the heaviest part.
            part = owner == (rank if held[rank] else held.argmax())
            middle = np.average(points[part], axis=0, weights=load[part])
            stray = points[call.rng.choice(np.flatnonzero(part & (load > 0)))]
            sites[rank] = middle if held[rank] else stray
            weights[rank] = weights[rank] if held[rank] else weights[held.argmax()]
        spread = np.average(squares[np.arange(call.count), owner], weights=load)
        weights += 0.5 * spread * np.clip(1 - held / mean, -1, 1)
    return owner
