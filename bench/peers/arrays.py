"""Peers for bench/jobs/arrays.lua."""
from backends import Planned

FORMULA = "((a + b) / (a / b)) * ((a - b) / (a * b)) - ((b - a) * (b + a)) * ((b - a) / (b * a))"


def expression(xp, a, b):
    return ((a + b) / (a / b)) * ((a - b) / (a * b)) - ((b - a) * (b + a)) * ((b - a) / (b * a))


def fused_by_cupy(cupy, a, b):
    fused = cupy.fuse(kernel_name="expression")(lambda a, b: expression(cupy, a, b))
    return lambda: fused(a, b)


def everywhere(function):
    return {name: function for name in ("numpy", "cupy", "torch", "jax")}


EXPRESSION = {
    **everywhere(expression),
    "numexpr": lambda numexpr, a, b: numexpr.evaluate(FORMULA, {"a": a, "b": b}),
    "cupy fuse": Planned(fused_by_cupy),
    "torch.compile": expression,
}

JOBS = {
    "expression": EXPRESSION,
    "expression 1000": EXPRESSION,
    "sum": everywhere(lambda xp, x: x.sum()),
    "argmax": everywhere(lambda xp, x: x.argmax()),
    "column means": everywhere(lambda xp, m: m.mean(0)),
    "transposed copy": {**everywhere(lambda xp, m: m.T.copy()), "torch": lambda torch, m: m.T.contiguous()},
}
