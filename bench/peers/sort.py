"""Peers for bench/jobs/sort.lua."""
from programs import cub

SORT = {
    **{name: lambda xp, x: xp.sort(x) for name in ("numpy", "cupy", "jax")},
    "torch": lambda torch, x: torch.sort(x).values,
}
VARIANTS = ("sorted", "reversed", "constant", "few values", "skewed", "float64", "int64")


def top_by_partition(xp, x):
    return xp.sort(xp.partition(x, x.size - 100)[-100:])[::-1]


def top_by_jax(xp, x):
    from jax import lax

    return lax.top_k(x, 100)[0]


JOBS = {
    "sort": {**SORT, "(cub)": cub("sort")},
    "argsort": {
        "numpy": lambda numpy, x: numpy.argsort(x, kind="stable"),
        "cupy": lambda cupy, x: cupy.argsort(x),
        "torch": lambda torch, x: torch.argsort(x, stable=True),
        "jax": lambda jnp, x: jnp.argsort(x, stable=True),
        "(cub)": cub("argsort"),
    },
    "rows of 1024": SORT,
    # PyTorch comes after CuPy, whose result is the reference: it gives the lower middle element.
    "median": {name: lambda xp, x: xp.median(x) for name in ("numpy", "cupy", "torch", "jax")},
    "topk 100": {
        "numpy": top_by_partition,
        "torch": lambda torch, x: torch.topk(x, 100).values,
        "cupy": top_by_partition,
        "jax": top_by_jax,
    },
    "sort 1000": SORT,
    **{"sort " + variant: SORT for variant in VARIANTS},
}
