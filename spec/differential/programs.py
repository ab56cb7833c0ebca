"""Usage: programs.py FIRST_SEED COUNT. Prints random Lua programs with the values that NumPy 2 gives."""
import random
import sys

import numpy as np

DTYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 complex128".split()
LENGTHS = [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 8, 17, 33]
MOST_ELEMENTS = 3000


def lua(value):
    if isinstance(value, (np.ndarray, np.generic)):
        return lua(value.tolist())
    if isinstance(value, (list, tuple)):
        return "{" + ", ".join(map(lua, value)) + "}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name} = {lua(entry)}" for name, entry in value.items()) + "}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"0x{value % 2**64:x}" if abs(value) >= 2**63 else f"({value})"
    if isinstance(value, float):
        return {"nan": "(0/0)", "inf": "(1/0)", "-inf": "(-1/0)"}.get(repr(value), f"({value!r})")
    if isinstance(value, complex):
        return f"ca.complex({lua(value.real)}, {lua(value.imag)})"
    return f'"{value}"'


class Unfit(Exception):
    """The step that was drawn does not apply to the arrays that were drawn."""


def require(condition):
    if not condition:
        raise Unfit


class Program:
    """Only exact results are used again, so that no rounding can flip a later comparison."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.dtypes = self.random.sample(DTYPES, 3)
        self.lines, self.arrays, self.count = [], {}, 0

    def array(self):
        names = list(self.arrays)
        name = self.random.choice(names[-3:] if self.random.random() < 0.5 else names)
        return name, self.arrays[name]

    def axis(self, array):
        require(array.ndim > 0)
        return self.random.randrange(array.ndim)

    def operand(self):
        if self.random.random() < 0.7:
            return self.array()
        value = self.random.choice([0, 1, 2, 3, -1, 7, 0.5, -2.25, True])
        return lua(value), value

    def check(self, code, value, tolerance=0):
        self.lines.append(f"check({code}, {lua(str(value.dtype))}, {lua(value.shape)}, {lua(value)}, {tolerance})")

    def define(self, code, value, view=False, exact=True):
        require(np.size(value) <= MOST_ELEMENTS and (not view or isinstance(value, np.ndarray)))
        value = value if view else np.array(value, order="C")
        require(str(value.dtype) in DTYPES)
        if not exact:
            require(np.isfinite(value).all() or value.dtype.kind == "f")
            return self.check(code, value, 1e-3 if value.dtype.char in "fF" else 1e-11)
        self.count += 1
        self.arrays[f"v{self.count}"] = value
        self.lines.append(f"local v{self.count} = {code}")

    def create(self):
        shape = [self.random.choice(LENGTHS) for _ in range(self.random.choice([0, 1, 1, 2, 2, 2, 3]))]
        if self.arrays and self.random.random() < 0.7:
            shape = [self.random.choice([length, length, 1]) for length in self.array()[1].shape]
            shape = shape[self.random.choice([0, 0, 1]) :]
        require(np.prod(shape) <= MOST_ELEMENTS)
        dtype = np.dtype(self.random.choice(self.dtypes))
        pool = list(range(0 if dtype.kind in "ub" else -9, 10))
        pool += [0.5, -0.0, np.inf, np.nan] if dtype.kind == "f" and self.random.random() < 0.3 else []
        pool += [1j, 2 - 3j, 2 + 1j] if dtype.kind == "c" else []
        flat = np.array(self.random.choices(pool, k=int(np.prod(shape)))).astype(dtype)
        self.define(f"ca.array({lua(flat)}, {lua({'dtype': dtype})}):reshape {lua(shape)}", flat.reshape(shape))

    def operator(self):
        (a, x), (b, y) = self.random.sample([self.array(), self.operand()], 2)
        symbol = self.random.choice(["+", "-", "*", "/", "//", "%", "&", "|", "~", ">>"])
        value = eval(f"x {symbol.replace('~', '^')} y")
        require(symbol != "//" or value.dtype.kind != "f")  # Lua floors the rounded quotient
        self.define(f"({a} {symbol} {b})", value, exact=value.dtype.kind != "c" or symbol in "+-")

    def function(self):
        (a, x), (b, y) = self.array(), self.operand()
        name, function = self.random.choice(
            [("eq", np.equal), ("ne", np.not_equal), ("lt", np.less), ("ge", np.greater_equal)]
            + [("minimum", np.minimum), ("maximum", np.maximum)]
        )
        value = function(x, y)
        require(value.dtype.kind not in "fc" or np.all(value != 0))  # either zero may win a tie
        self.define(f"{a}:{name}({b})", value)

    def unary(self):
        a, x = self.array()
        name = self.random.choice("abs sign sqrt floor round isnan isfinite real imag conjugate copy exp tanh".split())
        require(name != "conjugate" or x.dtype.kind != "b")
        exact = name not in ("exp", "tanh") and (x.dtype.kind != "c" or name not in ("abs", "sign", "sqrt"))
        self.define(f"{a}:{name.replace('conjugate', 'conj')}()", getattr(np, name)(x), exact=exact)

    def cast(self):
        (a, x), dtype = self.array(), np.dtype(self.random.choice(self.dtypes))
        require(x.dtype.kind not in "fc" or dtype.kind not in "iu" or np.all((x.real >= 0) & (x.real < 100)))
        self.define(f"{a}:astype {lua(dtype)}", x.astype(dtype) if dtype.kind in "bc" else x.real.astype(dtype))

    def pick(self):
        (c, condition), (a, x), (b, y) = self.array(), self.array(), self.operand()
        require(not isinstance(y, int) or y >= 0)
        self.define(f"ca.where({c}, {a}, {b})", np.where(condition, x, y))

    def entry(self, length):
        kind = self.random.random()
        if length == 0 or kind < 0.3:
            return "{}", slice(None)
        first, last = self.random.randrange(length), self.random.randrange(length)
        if kind < 0.45:
            return lua(self.random.choice([first + 1, first - length])), first
        step = self.random.choice([1, 1, 2]) * (1 if last >= first else -1)
        stop = last + (1 if step > 0 else -1)
        return lua([first + 1, last + 1, step]), slice(first, None if stop < 0 else stop, step)

    def key(self, array):
        """Returns Lua's key, NumPy's, and whether it gives a view."""
        require(array.ndim > 0)
        kind = self.random.random()
        if kind < 0.2:
            name, mask = self.array()
            require(0 < mask.ndim and mask.shape == array.shape[: mask.ndim])
            return f"{name}:gt(1)", mask > 1, False
        entries = [self.entry(length) for length in array.shape[: self.random.randint(1, array.ndim)]]
        for _ in range(self.random.randint(1, 2) if kind < 0.4 else 0):
            axis = self.random.randrange(len(entries))
            positions = np.array(self.random.choices(range(array.shape[axis]), k=3))
            entries[axis] = f"ca.array {lua(positions + 1)}", positions
        return "{" + ", ".join(code for code, _ in entries) + "}", tuple(key for _, key in entries), kind >= 0.4

    def index(self):
        a, x = self.array()
        code, key, view = self.key(x)
        require(np.ndim(x[key]) > 0)
        self.define(f"{a}[{code}]", x[key], view)

    def assign(self):
        (a, x), (b, y) = self.array(), self.operand()
        code, key, _ = self.key(x)
        if self.random.random() < 0.5:
            b, y = f"{a}[{code}]:flip()", np.flip(x[key])
            require(np.ndim(y) > 0)
        require(np.can_cast(np.result_type(x, y), x.dtype) and (isinstance(y, np.ndarray) or y >= 0))
        x[key] = np.copy(y)
        self.lines.append(f"{a}[{code}] = {b}")

    def rearrange(self):
        a, x = self.array()
        axis, order = self.axis(x), self.random.sample(range(x.ndim), x.ndim)
        shape = self.random.choice([[x.size], [x.shape[-1], -1], [-1, 2], [2, 1, -1]])
        code, make, view = self.random.choice([
            (f"transpose {lua([a + 1 for a in order])}", lambda: x.transpose(order), True),
            (f"flip({axis + 1})", lambda: np.flip(x, axis), True),
            (f"expand_dims({axis + 1})", lambda: np.expand_dims(x, axis), True),
            (f"reshape {lua(shape)}", lambda: x.reshape(shape), True),
            (f"broadcast_to {lua((2,) + x.shape)}", lambda: np.broadcast_to(x, (2,) + x.shape), True),
            (f"roll(2, {{ axis = {axis + 1} }})", lambda: np.roll(x, 2, axis), False),
            ("tile { 2, 1 }", lambda: np.tile(x, (2, 1)), False),
            ("pad({ 1, 2 }, { mode = 'reflect' })", lambda: np.pad(x, (1, 2), "reflect"), False),
            (f"diff {{ axis = {axis + 1} }}", lambda: np.diff(x, axis=axis), False),
        ])
        require(x.ndim < 5)
        self.define(f"{a}:{code}", make(), view)

    def join(self):
        (a, x), (b, y) = self.array(), self.array()
        axis = self.axis(x)
        self.define(f"ca.concatenate({{ {a}, {b} }}, {{ axis = {axis + 1} }})", np.concatenate([x, y], axis))

    def along_axis(self):
        a, x = self.array()
        axis = self.axis(x)
        name = self.random.choice("sum mean var min max argmin argmax any all count_nonzero cumsum sort argsort".split())
        options = {"axis": axis}
        options.update({"stable": True} if "sort" in name else {} if name == "cumsum" else {"keepdims": axis % 2 == 0})
        value = getattr(np, name)(x, **options)
        options.pop("stable", None)
        adds = name in ("sum", "mean", "var", "cumsum") and value.dtype.kind in "fc"
        require(not adds or np.all((np.abs(x) < 100) | ~np.isfinite(x)))
        exact = not adds and (name not in ("min", "max") or x.dtype.kind not in "fc")
        self.define(f"{a}:{name} {lua({**options, 'axis': axis + 1})}", value + 1 if "arg" in name else value, exact=exact)

    def transform(self):
        a, x = self.array()
        axis, name = self.axis(x), self.random.choice(["fft", "ifft", "rfft", "irfft"])
        require(x.dtype.kind in "fc" and np.all(np.abs(x) < 100))
        self.define(f"{a}:{name} {{ axis = {axis + 1} }} * 2", getattr(np.fft, name)(x, axis=axis) * 2, exact=False)

    def find(self):
        a, x = self.array()
        self.define(f"{a}:where()", np.flatnonzero(x) + 1)

    def read(self):
        self.check(*self.array())

    def write(self, steps=24):
        kinds = {self.create: 3, self.operator: 8, self.function: 2, self.unary: 2, self.cast: 1, self.pick: 1,
                 self.index: 4, self.assign: 5, self.rearrange: 4, self.join: 1, self.along_axis: 4,
                 self.transform: 1, self.find: 0.3, self.read: 1}
        while len(self.lines) < steps:
            try:
                self.random.choices(list(kinds), list(kinds.values()))[0]() if self.arrays else self.create()
            except (Unfit, ValueError, TypeError, IndexError, OverflowError):
                pass
        for name in self.random.sample(list(self.arrays), min(8, len(self.arrays))):
            self.check(name, self.arrays[name])
        return "\n".join(self.lines)


if __name__ == "__main__":
    import warnings

    warnings.simplefilter("ignore")
    first, count = map(int, sys.argv[1:])
    for seed in range(first, first + count):
        print(f"-- seed {seed}\n{Program(seed).write()}\n-- end")
