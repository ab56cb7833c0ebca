"""Reading and assigning through ranges, masks and index arrays."""
import numpy as np
from program import adds_exactly, literal, lua, options, require, step


def entry(p, length):
    kind = p.random.random()
    if length == 0 or kind < 0.3:
        return "{}", slice(None)
    first, last = sorted([p.below(length), p.below(length)], reverse=p.chance(0.3))
    if kind < 0.45:
        return lua(p.choose(first + 1, first - length)), first
    stride = p.choose(1, 1, 2, 3) * (1 if last >= first else -1)
    stop = last + (1 if stride > 0 else -1)
    return lua([first + 1, last + 1, stride]), slice(first, None if stop < 0 else stop, stride)


def positions(p, length, shape):
    require(length > 0 and np.prod(shape) < 1e6)
    chosen = p.data.integers(-length, length, shape)
    return literal((chosen + (chosen >= 0)).astype(p.choose("int64", "int64", "int32"))), chosen


def key(p, array):
    """Returns Lua's key, NumPy's, and whether it gives a view."""
    require(array.ndim > 0)
    kind = p.random.random()
    if kind < 0.25:
        name, mask = p.array("biuf")
        require(0 < mask.ndim and mask.shape == array.shape[: mask.ndim])
        return (name, mask.copy(), False) if mask.dtype == bool else (f"{name}:gt(1)", mask > 1, False)
    entries = [entry(p, length) for length in array.shape[: p.random.randint(1, array.ndim)]]
    count = p.choose(*p.lengths)
    for _ in range(p.choose(1, 1, 2) if kind < 0.5 else 0):
        axis = p.random.randrange(len(entries))
        mask = p.data.random(array.shape[axis]) < 0.5
        shape = p.choose([count], [count], [2, 1])
        entries[axis] = (literal(mask), mask) if p.chance(0.2) else positions(p, array.shape[axis], shape)
    require(kind >= 0.5 or array.size * count < 2e7)
    return "{" + ", ".join(code for code, _ in entries) + "}", tuple(key for _, key in entries), kind >= 0.5


@step(4)
def index(p):
    a, x = p.array()
    code, where, is_view = key(p, x)
    if is_view and np.ndim(x[where]) > 0:
        return p.view(f"{a}[{code}]", x[where])
    p.exact(f"{a}[{code}]", x[where], lua_value=np.ndim(x[where]) == 0)


@step(6)
def assign(p):
    (a, x), (b, y) = p.array(), p.operand()
    code, where, _ = key(p, x)
    if p.chance(0.6) and np.ndim(x[where]) > 0:
        b, y = p.choose((f"{a}[{code}]:flip()", np.flip(x[where])), p.values(x[where].shape))
    require(np.can_cast(np.result_type(x, y), x.dtype) and (isinstance(y, np.ndarray) or np.real(y) >= 0))
    require(np.ndim(y) <= np.ndim(x[where]))
    x[where] = np.copy(y)
    p.lines.append(f"{a}[{code}] = {b}")


@step(1)
def take(p):
    a, x = p.array()
    axis, count = p.axis(x), p.choose(*p.lengths)
    require(x.size * count < 2e7)
    if p.chance():
        axis = p.choose(axis, None)
        code, chosen = positions(p, x.size if axis is None else x.shape[axis], p.choose([count], [2, count]))
        return p.exact(f"{a}:take({code}, {options(axis=axis)})", np.take(x, chosen, axis))
    shape = [p.choose(length, length, 1) for length in x.shape]
    shape[axis] = count
    code, chosen = positions(p, x.shape[axis], shape)
    p.exact(f"{a}:take_along_axis({code}, {options(axis=axis)})", np.take_along_axis(x, chosen, axis))


@step(1)
def scatter_add(p):
    a, x = p.array("iufc")
    axis, count = p.axis(x) % x.ndim, p.choose(*p.lengths)
    code, chosen = positions(p, x.shape[axis], [count])
    b, y = p.values(x.shape[:axis] + (count,) + x.shape[axis + 1 :], x.dtype)
    require(x.flags.writeable and (x.dtype.kind in "iu" or (adds_exactly(x, 2) and adds_exactly(y, 2 * count))))
    np.add.at(x, (slice(None),) * axis + (chosen,), y)
    p.lines.append(f"{a}:scatter_add({code}, {b}, {options(axis=axis)})")


@step(1)
def find(p):
    a, x = p.array()
    if p.chance():
        return p.exact(f"{a}:where()", np.flatnonzero(x) + 1)
    p.several(f"{a}:nonzero()", [indices + 1 for indices in np.nonzero(x)])
