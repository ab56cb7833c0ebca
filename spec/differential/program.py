"""A random Lua program that is written step by step, while NumPy computes the same values."""
import math
import random

import numpy as np

DTYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 complex128".split()
# Neighbouring seeds take the same steps on other lengths and values, so they share most of their kernels.
FAMILY = 10
MOST_ELEMENTS = 200_000
STEPS = {}


def step(weight):
    """Registers a function that adds a step to a program, or raises Unfit."""
    return lambda function: STEPS.setdefault(function, weight)


class Unfit(Exception):
    """The step that was drawn does not apply to the arrays that were drawn."""


def require(condition):
    if not condition:
        raise Unfit


def lua(value):
    if isinstance(value, (np.ndarray, np.generic)):
        return lua(value.tolist())
    if isinstance(value, (list, tuple)):
        return "{" + ", ".join(map(lua, value)) + "}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name} = {lua(entry)}" for name, entry in value.items() if entry is not None) + "}"
    if isinstance(value, bytes):
        return '"\\x' + value.hex(" ").replace(" ", "\\x") + '"' if value else '""'
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (int, float)):
        return {"nan": "(0/0)", "inf": "(1/0)", "-inf": "(-1/0)"}.get(repr(value), f"({value!r})")
    if isinstance(value, complex):
        return f"ca.complex({lua(value.real)}, {lua(value.imag)})"
    return "nil" if value is None else f'"{value}"'


def options(**entries):
    """A table of options, in which NumPy's axes become Lua's."""
    for name in {"axis", "axes"} & set(entries):
        axes = entries[name]
        entries[name] = None if axes is None else (np.array(axes) + (np.array(axes) >= 0)).tolist()
    return lua(entries)


def literal(array):
    return f"ca.frombytes({lua(array.tobytes())}, {options(dtype=array.dtype, shape=array.shape)})"


def largest(array):
    """The greatest finite magnitude."""
    sizes = np.abs(np.asarray(array).astype(complex))
    return float(sizes[np.isfinite(sizes)].max(initial=0))


def adds_exactly(array, count):
    """Whether `count` of its elements have one sum in any order, even in single precision."""
    finite = array[np.isfinite(array)].astype(complex)
    return largest(finite) * count < 2**21 and np.all(finite * 4 == np.round(finite * 4))


class Program:
    """Only exact results are used again, so that no rounding can flip a later comparison."""

    def __init__(self, seed):
        self.family = seed // FAMILY
        self.random, self.data = random.Random(self.family), np.random.default_rng(seed)
        self.dtypes = self.random.sample(DTYPES, 2) + [self.random.choice(["float32", "float64", "int32"])]
        self.special = self.random.random() < 0.4
        bounds = [(5, 16), (16, 40), (40, 300), (300, 90_000) if self.random.random() < 0.6 else (5, 70)]
        self.lengths = [1, 2, 3, 4] + 2 * [self.between(*pair) for pair in bounds]
        self.lengths += [0, 0] if self.random.random() < 0.15 else []
        self.lines, self.last_lines, self.arrays, self.count = [], [], {}, 0

    def between(self, low, high):
        length = math.exp(self.data.uniform(math.log(low), math.log(high)))
        return int(length) if self.data.random() < 0.7 else 2 ** int(math.log2(length)) + self.below(2)

    def below(self, limit):
        return int(self.data.integers(limit))

    def choose(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability=0.5):
        return self.random.random() < probability

    def array(self, kinds="biufc"):
        names = [name for name, array in self.arrays.items() if array.dtype.kind in kinds]
        name = self.random.choice(names[-3:] if self.chance() else names)
        return name, self.arrays[name]

    def vector(self, kinds="biufc"):
        name, array = self.array(kinds)
        return (name, array) if array.ndim == 1 else (f"{name}:flatten()", array.flatten())

    def operand(self):
        if self.chance(0.7):
            return self.array()
        value = self.choose(0, 1, 2, 3, -1, 7, 100, 0.5, -2.25, 0.1, True, 1 - 2j)
        return lua(value), value

    def values(self, shape, dtype=None):
        """The code and the value of a new array."""
        require(math.prod(shape) <= MOST_ELEMENTS)
        dtype = np.dtype(dtype or self.choose(*self.dtypes))
        reach = 2 if dtype.kind == "b" else int(self.data.choice([3, 10, 10, 120, 30_000]))
        array = self.data.integers(0 if dtype.kind in "ub" else -reach, reach, shape)
        array = np.array(array + 1j * self.data.integers(-2, 3, shape) if dtype.kind == "c" else array).astype(dtype)
        if self.special and dtype.kind in "iuf" and self.data.random() < 0.7:
            ends = np.iinfo(dtype) if dtype.kind != "f" else None
            rare = np.array([ends.min, ends.max] if ends else [0.5, -0.25, -0.0, np.inf, -np.inf, np.nan], dtype)
            places = self.data.random(shape) < self.data.choice([0.2, 2 / max(array.size, 1)])
            array = np.where(places, self.data.choice(rare, shape), array)
        return literal(array), array

    def axis(self, array):
        require(array.ndim > 0)
        return self.random.randrange(-array.ndim, array.ndim)

    def axes(self, array):
        return tuple(self.random.sample(range(array.ndim), self.random.randint(1, array.ndim)))

    def name(self, code):
        self.count += 1
        self.lines.append(f"v{self.count} = {code}")
        return f"v{self.count}"

    def expectation(self, code, value, tolerance=None, lua_value=False):
        shape = None if lua_value else value.shape
        return f"check({code}, {lua(value.dtype)}, {lua(shape)}, {lua(tolerance)}, {lua(value.tobytes())})"

    def view(self, code, value):
        require(isinstance(value, np.ndarray) and value.size <= MOST_ELEMENTS and value.ndim <= 5)
        require(str(value.dtype) in DTYPES)
        self.arrays[self.name(code)] = value

    def exact(self, code, value, either_zero=False, lua_value=False):
        """`either_zero` says that the signs of zeros are not specified."""
        value = np.array(value, order="C")
        if lua_value:
            return self.lines.append(self.expectation(code, value, lua_value=True))
        if either_zero and value.dtype.kind in "fc":
            code, value = f"({code} + 0)", np.array(value + 0)
        self.view(code, value)

    def rounded(self, code, value, scale=1, lua_value=False, reordered=False):
        """A result whose error is a few roundings of itself or of `scale`. It is read after all the writes.
        Fusing may change it only if it is `reordered`."""
        value = np.array(value, order="C")
        require(value.size <= MOST_ELEMENTS and str(value.dtype) in DTYPES and largest(value) < 1e30 and scale < 1e30)
        require(value.dtype.kind == "f" or np.isfinite(value).all())
        if not lua_value:
            code, value = self.choose(
                (code, value), (f"({code} * 2)", value * 2), (f"({code}):abs()", np.abs(value)), (f"(1 - {code})", 1 - value)
            )
        tolerance = {"relative": 64 * float(np.finfo(value.dtype).eps), "scale": max(1.0, float(scale)), "reordered": reordered}
        self.last_lines.append(self.expectation(self.name(code), np.array(value), tolerance, lua_value))

    def several(self, code, values):
        """A call with several exact results."""
        names = [f"v{self.count + 1 + i}" for i in range(len(values))]
        self.count += len(names)
        self.lines.append(f"{', '.join(names)} = {code}")
        self.arrays.update({name: np.array(value, order="C") for name, value in zip(names, values)})

    def write(self, steps=14):
        for number in range(steps):
            written = len(self.lines)
            kind = random.Random(f"{self.family} {number}").choices(list(STEPS), list(STEPS.values()), k=50)
            for attempt in range(1000):
                self.random = random.Random(f"{self.family} {number} {attempt}")
                try:
                    (kind[attempt // 20] if self.arrays else create)(self)
                except (Unfit, ValueError, TypeError, IndexError, OverflowError):  # the last four are NumPy's refusals
                    assert len(self.lines) == written
                if len(self.lines) > written:
                    break
        # The latest go first, so that the earlier ones are fused into them.
        checks = [self.expectation(name, array) for name, array in self.arrays.items()]
        return self.lines + self.last_lines + checks[::-1]


def create(p):
    shape = [p.choose(*p.lengths) for _ in range(p.choose(0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4))]
    if p.arrays and p.chance(0.7):
        shape = [p.choose(length, length, length, 1) for length in p.array()[1].shape][p.choose(0, 0, 1) :]
    p.exact(*p.values(shape))


step(3)(create)


@step(1)
def read(p):
    p.lines.append(p.expectation(*p.array()))


@step(1)
def manage(p):
    name, _ = p.array()
    action = p.choose("{0}:eval()", "{0}:free()", "{0} = nil; collectgarbage()")
    if "eval" not in action:
        require(len(p.arrays) > 2)
        del p.arrays[name]
    p.lines.append(action.format(name))
