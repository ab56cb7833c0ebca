"""Lua functions and OpenCL C that users give."""
import numpy as np
from program import largest, lua, require, step

FUNCTIONS = [
    ("return x > y and x - y or x * 2 + y", lambda x, y: np.where(x > y, x - y, x * 2 + y)),
    ("local s = x - y for _ = 1, 2 do s = s * 2 + x end return s", lambda x, y: ((x - y) * 2 + x) * 2 + x),
    ("return x == y or not (x >= 0)", lambda x, y: (x == y) | ~(x >= 0)),
    ("if y ~= 0 then return x / y end return 0.5", lambda x, y: np.where(y != 0, x / y, 0.5)),
    ("return math.abs(x) // 2 + y", lambda x, y: (np.floor(np.abs(x) / 2) if x.dtype.kind == "f" else abs(x) // 2) + y),
]


def as_in_lua(array):
    require(largest(array) < 2**53)
    return array.astype(float if array.dtype.kind == "f" else int)


@step(1.5)
def vectorize(p):
    (a, x), (b, y), (body, function) = p.array("iuf"), p.array("iuf"), p.choose(*FUNCTIONS)
    require(np.broadcast(x, y).size < 1e6)
    code = f"ca.vectorize(function(x, y) {body} end, {{ precision = 'float64' }})({a}, {b})"
    p.exact(code, function(as_in_lua(x), as_in_lua(y)))


@step(0.6)
def parallel(p):
    a, x = p.array("iuf")
    require(1 <= x.ndim <= 3 and largest(x) < 2**53)
    indices = "ijk"[: x.ndim]
    element = a + "".join(f"[{index}]" for index in indices)
    x[...] = np.floor(x / 2) if x.dtype.kind == "f" else x // 2
    p.lines.append(f"ca.parallel({lua(x.shape)}, function({', '.join(indices)}) {element} = {element} // 2 end)")


@step(0.4)
def raw_kernel(p):
    a, x = p.array("iuf")
    require(x.size > 0 and x.ndim > 0 and largest(x) < 2**31 - 1)
    x += 1
    source = "kernel void up(global ${T} *a) { a[get_global_id(0)] += 1; }"
    p.lines.append(f"ca.kernel {{ source = '{source}', generic = 'T' }}:run({{ global = {x.size} }}, {a})")


@step(0.4)
def sort_with_less(p):
    a, x = p.array("iu")
    require(x.ndim > 0)
    code = f"{a}:argsort {{ less = function(x, y) return x % 5 < y % 5 end }}"
    p.exact(code, np.argsort(as_in_lua(x) % 5, stable=True) + 1)
