"""Operators, functions of elements, casts and arrays that are made on the device."""
import math

import numpy as np
from program import adds_exactly, largest, lua, options, require, step

ROUNDED = "sqrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh angle erf".split()


def floats(array):
    """Where NumPy would give float16, clarray gives float32."""
    return array.astype(np.result_type(array, np.float32))


@step(8)
def operator(p):
    (a, x), (b, y) = p.random.sample([p.array(), p.operand()], 2)
    symbol = p.choose("+", "+", "-", "-", "*", "*", "/", "//", "%", "&", "|", "~", ">>", "<<")
    require(np.broadcast(x, y).size < 1e6)
    value = eval(f"x {symbol.replace('~', '^')} y")
    code = f"({a} {symbol} {b})"
    if symbol == "//" and value.dtype.kind == "f":
        value = np.floor(x / y)  # as in Lua
    if value.dtype.kind == "c":
        require(np.isfinite(x).all() and np.isfinite(y).all())
        if symbol in "*/":
            return p.rounded(code, value)
    p.exact(code, value, either_zero=symbol == "%")


@step(2)
def compare(p):
    (a, x), (b, y) = p.array(), p.operand()
    name, function = p.choose(
        ("eq", np.equal), ("ne", np.not_equal), ("lt", np.less), ("le", np.less_equal), ("gt", np.greater),
        ("ge", np.greater_equal), ("minimum", np.minimum), ("maximum", np.maximum),
    )
    require(np.broadcast(x, y).size < 1e6)
    p.exact(f"{a}:{name}({b})", function(x, y), either_zero=True)


@step(0.5)
def clip(p):
    a, x = p.array("iuf")
    low, high = p.choose((1, 5), (None, 2), (0.5, None), (4, 2))
    p.exact(f"{a}:clip({lua(low)}, {lua(high)})", np.clip(x, low, high), either_zero=True)


@step(0.3)
def alike(p):
    (a, x), (b, y) = p.array("biuf"), p.array("biuf")
    require(x.shape == y.shape)
    name, function = p.choose(("equal", np.array_equal), ("allclose", np.allclose))
    equal_nan = p.chance()
    p.exact(f"{a}:{name}({b}, {options(equal_nan=equal_nan)})", function(x, y, equal_nan=equal_nan), lua_value=True)


@step(2)
def exact_function(p):
    a, x = p.array()
    name = p.choose(*"abs sign floor ceil round isnan isinf isfinite real imag conj copy negative invert".split())
    require(name not in ("conj", "round") or x.dtype.kind != "b")
    value = getattr(np, name)(x)
    if x.dtype.kind == "c" and name in ("abs", "sign"):
        return p.rounded(f"{a}:{name}()", value)
    p.exact(f"{a}:{name}()", value, either_zero=name == "sign")


@step(2)
def rounded_function(p):
    (a, x), name = p.array(), p.choose(*ROUNDED)
    x = floats(x)
    require(x.dtype.kind != "c" or (largest(x) < 50 and np.isfinite(x).all() and name != "erf"))
    require(name != "angle" or not np.signbit(x.real[x == 0]).any())
    value = np.vectorize(math.erf, [x.dtype])(x) if name == "erf" else getattr(np, name)(x)
    p.rounded(f"{a}:{name}()", value)


@step(0.7)
def rounded_pair(p):
    (a, x), (b, y) = p.array("f"), p.array("biuf")
    name = p.choose("hypot", "atan2", "power")
    require(np.broadcast(x, y).size < 1e6)
    p.rounded(f"{a}:{name}({b})", getattr(np, name)(x, y))


@step(1)
def cast(p):
    (a, x), dtype = p.array(), np.dtype(p.choose(*p.dtypes))
    source = x if dtype.kind in "bc" else x.real
    if source.dtype.kind == "f" and dtype.kind in "iu":  # NumPy leaves this undefined, and clarray saturates
        ends = np.iinfo(dtype)
        source = np.clip(np.nan_to_num(source.astype(np.longdouble)), np.longdouble(ends.min), np.longdouble(ends.max))
    p.exact(f"{a}:astype {lua(dtype)}", np.asarray(source).astype(dtype))


@step(1)
def pick(p):
    (c, condition), (a, x), (b, y) = p.array(), p.array(), p.operand()
    require((not isinstance(y, int) or y >= 0) and np.broadcast(condition, x, y).size < 1e6)
    p.exact(f"ca.where({c}, {a}, {b})", np.where(condition, x, y))


@step(1)
def generate(p):
    (a, x), dtype = p.array(), p.choose(*p.dtypes)
    n, typed = x.shape[-1], options(dtype=dtype)
    require(adds_exactly(np.array(n), 1))
    code, make = p.choose(
        (f"ca.zeros({lua(x.shape)}, {typed})", lambda: np.zeros(x.shape, dtype)),
        (f"ca.full({lua(x.shape)}, 1, {typed})", lambda: np.ones(x.shape, dtype)),
        (f"ca.range(1, {n})", lambda: np.arange(1, n + 1)),
        (f"ca.range({n}, 1, -1, {options(dtype='float32')})", lambda: np.arange(n, 0, -1, "float32")),
        (f"ca.linspace(0, {n / 2}, {n}, {options(endpoint=False)})", lambda: np.arange(n) / 2),
        (f"ca.eye(3, {options(columns=n, dtype=dtype)})", lambda: np.eye(3, n, dtype=dtype)),
    )
    p.exact(code, make())


@step(0.5)
def draw(p):
    """NumPy has other streams, so these are only compared between the fused and the unfused run."""
    a, x = p.array()
    method = p.choose("uniform(%s)", "normal(%s, { dtype = 'float32' })", "integers(%s, { low = 1, high = 6 })")
    name = p.name(f"ca.random.generator({p.below(99)}):{method % lua(x.shape)} * {a}")
    p.last_lines.append(f"record({name})")
