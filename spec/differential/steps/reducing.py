"""Reductions, scans, statistics and matrix products."""
import numpy as np
from program import adds_exactly, largest, lua, options, require, step


def reduction(p, array, one_axis=False):
    """Returns NumPy's options, and whether the result is a Lua value."""
    axis = p.choose(None, p.axis(array), p.axis(array), p.axis(array) if one_axis else p.axes(array))
    keepdims = p.chance(0.3)
    return {"axis": axis, "keepdims": keepdims}, axis is None and not keepdims


def precisely(function, array, **entries):
    """NumPy adds along most axes in a plain loop, whose error is too large for a reference."""
    dtype = np.asarray(function(array, **entries)).dtype
    return np.asarray(function(array.astype(np.result_type(array, np.longdouble)), **entries)).astype(dtype)


@step(2.5)
def select_or_count(p):
    a, x = p.array()
    name = p.choose(*"min max argmin argmax any all count_nonzero".split())
    entries, lua_value = reduction(p, x, one_axis="arg" in name)
    require(x.dtype.kind != "c" or np.isfinite(x).all())
    value = getattr(np, name)(x, **entries)
    p.exact(f"{a}:{name} {options(**entries)}", value + 1 if "arg" in name else value, True, lua_value)


@step(2.5)
def total(p):
    (a, x), name = p.array(), p.choose("sum", "sum", "prod")
    entries, lua_value = reduction(p, x)
    code, function = f"{a}:{name} {options(**entries)}", getattr(np, name)
    require(x.dtype.kind != "c" or np.isfinite(x).all())
    if x.dtype.kind in "biu" or (name == "sum" and adds_exactly(x, x.size)):
        return p.exact(code, function(x, **entries), True, lua_value)
    require(name == "sum" or (x.size < 20 and largest(x) < 50))
    scale = largest(np.sum(np.abs(np.nan_to_num(x, posinf=0, neginf=0)), **entries)) if name == "sum" else 1
    require(largest(x) < 1e30)
    p.rounded(code, precisely(function, x, **entries), scale, lua_value)


@step(2)
def statistic(p):
    (a, x), name = p.array(), p.choose("mean", "var", "std", "norm")
    entries, lua_value = reduction(p, x)
    entries.update({"ddof": 1} if name in ("var", "std") and p.chance(0.3) else {})
    require(largest(x) < 1e15 and (x.dtype.kind != "c" or np.isfinite(x).all()))
    function = np.linalg.vector_norm if name == "norm" else getattr(np, name)
    scale = largest(x) ** (2 if name == "var" else 1)
    p.rounded(f"{a}:{name} {options(**entries)}", precisely(function, x, **entries), scale, lua_value)


@step(3)
def scan(p):
    a, x = p.array()
    axis = p.choose(None, p.axis(x), p.axis(x))
    name, function = p.choose(
        ("cumsum", np.add), ("cumsum", np.add), ("cumprod", np.multiply), ("cummin", np.minimum), ("cummax", np.maximum)
    )
    code, source = f"{a}:{name} {options(axis=axis)}", x.flatten() if axis is None else x
    require(x.dtype.kind != "c" or np.isfinite(x).all())
    if x.dtype.kind in "biu" or name in ("cummin", "cummax") or (name == "cumsum" and adds_exactly(x, x.size)):
        return p.exact(code, function.accumulate(source, axis or 0), either_zero=True)
    length = source.shape[axis or 0]
    require(largest(x) < 1e25 if name == "cumsum" else length < 20 and largest(x) < 50)
    scale = largest(x) * length if name == "cumsum" else 1
    p.rounded(code, precisely(function.accumulate, source, axis=axis or 0), scale)


@step(1.5)
def quantile(p):
    a, x = p.array("iuf")
    entries, lua_value = reduction(p, x)
    q = p.choose(0.5, 0.0, 1.0, 0.25, [0.125, 0.75], [0.0, 0.25, 0.5, 0.625, 1.0])
    require(not np.isinf(x).any() and x.size > 0)  # the documented differences
    value = np.asarray(np.quantile(x.astype(float), q, **entries)).astype(x.dtype if x.dtype.kind == "f" else float)
    code = f"{a}:median {options(**entries)}" if q == 0.5 else f"{a}:quantile({lua(q)}, {options(**entries)})"
    p.rounded(code, value, largest(x), lua_value and np.ndim(q) == 0)


@step(2)
def product(p):
    (a, x), name = p.array(), p.choose("matmul", "matmul", "matmul", "dot", "outer")
    inner, columns = x.shape[-1], p.choose(*p.lengths)
    shape = p.choose([inner], [inner, columns], [inner, columns], [2, inner, columns])
    b, y = p.choose(p.array, lambda: (f"{a}:transpose()", x.T), lambda: p.values(shape), lambda: p.values(shape))()
    require(y.ndim > 0 and x.size * y.size <= (2e5 if name == "outer" else 2e6 * inner))
    require("c" not in x.dtype.kind + y.dtype.kind or (np.isfinite(x).all() and np.isfinite(y).all()))
    value = getattr(np, name)(x, y)
    code, lua_value = f"{a}:{name}({b})", np.ndim(value) == 0
    if value.dtype.kind in "biu":
        return p.exact(code, value, lua_value=lua_value)
    require(np.isfinite(x).all() and np.isfinite(y).all() or name != "dot")  # BLAS skips zeros
    p.rounded(code, value, largest(x) * largest(y) * inner, lua_value)
