"""Peers for bench/jobs/select.lua. JAX cannot compile a result whose length depends on the data."""
from programs import cub


def eager(function):
    return {name: function for name in ("numpy", "cupy", "torch")}


def above(threshold):
    return {
        **eager(lambda xp, x: x[x > threshold]),
        "numpy compress": lambda numpy, x: numpy.compress(x > threshold, x),
    }


JOBS = {
    "x[x>0]": {**above(0), "(cub)": cub("select")},
    "x[x>3]": above(3),
    "x[x>0] float64": above(0),
    "x[x>0] 1000": above(0),
    "where": {
        **eager(lambda xp, mask: xp.flatnonzero(mask)),
        "torch": lambda torch, mask: mask.nonzero().view(-1),
    },
    "cumsum": {name: lambda xp, x: x.cumsum(0) for name in ("numpy", "cupy", "torch", "jax")},
    "bincount": eager(lambda xp, keys: xp.bincount(keys)),
    "histogram": {
        **eager(lambda xp, x: xp.histogram(x, 256, (-4, 4))[0]),
        "torch": lambda torch, x: torch.histc(x, 256, -4, 4),
    },
}
