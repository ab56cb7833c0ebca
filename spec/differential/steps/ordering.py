"""Sorting, searching and counting."""
import numpy as np
from program import adds_exactly, literal, lua, options, require, step


def order(array, axis=-1, descending=False):
    """Stable in both directions, with NaN last in both."""
    require(array.dtype.kind != "c" or np.isfinite(array).all())
    keys = array if not descending else -array if array.dtype.kind in "fc" else ~array
    return np.argsort(keys, axis, stable=True)


@step(3)
def sort(p):
    a, x = p.array()
    name, entries = p.choose("sort", "argsort"), {"axis": p.axis(x), "descending": p.chance(0.4)}
    places = order(x, **entries)
    value = np.take_along_axis(x, places, entries["axis"]) if name == "sort" else places + 1
    p.exact(f"{a}:{name} {options(**entries)}", value)


@step(0.7)
def sort_by_key(p):
    (a, x), descending = p.vector(), p.chance(0.4)
    b, y = p.values(x.shape + p.choose((), (), (3,)))
    places = order(x, descending=descending)
    p.several(f"{a}:sort_by_key({b}, {options(descending=descending)})", [x[places], y[places]])


@step(0.5)
def lexsort(p):
    a, x = p.array("biuf")
    (b, y), axis = p.values(x.shape), p.axis(x)
    p.exact(f"ca.lexsort({{ {a}, {b} }}, {options(axis=axis)})", np.lexsort([x, y], axis) + 1)


@step(1)
def topk(p):
    a, x = p.array()
    axis, largest_first = p.axis(x), p.chance(0.7)
    k = p.below(min(x.shape[axis], p.choose(5, 70, 10**6)) + 1)
    places = np.take(order(x, axis, largest_first), np.arange(k), axis)
    code = f"{a}:topk({k}, {options(axis=axis, largest=largest_first)})"
    p.several(code, [np.take_along_axis(x, places, axis), places + 1])


@step(0.8)
def unique(p):
    a, x = p.array()
    require(x.ndim > 0 and (x.dtype.kind != "c" or np.isfinite(x).all()))
    _, index, inverse, counts = np.unique(x, return_index=True, return_inverse=True, return_counts=True)
    extras = {"counts": counts, "inverse": inverse.reshape(x.shape) + 1, "index": index + 1}
    extras = {name: value for name, value in extras.items() if p.chance()}
    p.several(f"{a}:unique {lua(dict.fromkeys(extras, True))}", [x.flatten()[index], *extras.values()])


@step(0.8)
def searchsorted(p):
    (a, x), (b, y), side = p.vector("biuf"), p.array("biuf"), p.choose("left", "right")
    require(y.ndim > 0)
    p.exact(f"{a}:sort():searchsorted({b}, {options(side=side)})", np.searchsorted(np.sort(x), y, side) + 1)


@step(0.7)
def bincount(p):
    (a, x), modulus, minlength = p.vector("iu"), p.choose(2, 7, 100), p.choose(None, 9)
    b, weights = p.values(x.shape, "float64") if p.chance(0.4) else ("nil", None)
    require(weights is None or x.size > 0)
    code = f"({a} % {modulus}):bincount {{ weights = {b}, minlength = {lua(minlength)} }}"
    p.exact(code, np.bincount((x % modulus).astype(int), weights, minlength or 0), either_zero=True)


@step(0.7)
def histogram(p):
    a, x = p.array("iuf")
    entries = p.choose({"bins": 8, "range": (-8, 8)}, {"bins": [-3, 0, 0.5, 4, 100]}, {"bins": 4}, {"bins": 64})
    require(x.ndim > 0 and adds_exactly(x, 64))  # so that the edges are exact
    p.exact(f"({a}:histogram {lua(entries)})", np.histogram(x, **entries)[0])


@step(0.7)
def reduce_by_key(p):
    a, x = p.array("iuf")
    op, function = p.choose(("sum", np.add), ("min", np.minimum), ("max", np.maximum))
    keys = np.cumsum(p.data.random(len(x)) < p.data.choice([0.5, 0.05, 0.001])) % 3
    require(x.size > 0 and not np.signbit(x[x == 0]).any() and (x.dtype.kind != "f" or adds_exactly(x, len(x))))
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    p.several(f"ca.reduce_by_key({literal(keys)}, {a}, {options(op=op)})", [keys[starts], function.reduceat(x, starts)])
