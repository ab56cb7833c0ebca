"""Makes peers of the Python expressions in bench/wide/jobs.lua."""
import functools
import importlib
import os
from types import SimpleNamespace

from backends import Planned


def put(array, key, value):
    array[key] = value
    return array


def add_at(xp, array, positions, values):
    xp.add.at(array, positions, values)
    return array


class Lazy:
    """A module that is imported at first use, so that its absence fails only the jobs that need it."""

    def __init__(self, module):
        self.module = module

    def __getattr__(self, name):
        setattr(self, name, getattr(importlib.import_module(self.module), name))
        return getattr(self, name)


def threaded_fft():
    fft, workers = importlib.import_module("scipy.fft"), len(os.sched_getaffinity(0))
    transforms = [name for name in fft.__all__ if name.endswith(("fft", "fft2", "fftn", "dct"))]
    return SimpleNamespace(**{name: functools.partial(getattr(fft, name), workers=workers) for name in transforms})


@functools.cache
def names_for(xp):
    """What an expression may use beside its inputs. These hide the plainest differences between peers."""
    if xp.__name__ == "torch":
        return {
            "xp": xp, "put": put, "fft": xp.fft, "special": xp.special, "F": xp.nn.functional, "on": {"device": "cuda"},
            "copy": lambda array: array.clone(memory_format=xp.contiguous_format),
            "cast": lambda array, dtype: array.to(dtype),
        }
    on_host = xp.__name__ == "numpy"
    scipy = "scipy" if on_host else "cupyx.scipy"
    return {
        "xp": xp, "put": put, "add_at": add_at, "fft": threaded_fft() if on_host else Lazy(scipy + ".fft"), "on": {},
        "special": Lazy(scipy + ".special"), "signal": Lazy(scipy + ".signal"),
        "rng": xp.random.default_rng(1) if on_host else xp.random,
        "copy": lambda array: array.copy(order="C"),
        "cast": lambda array, dtype: array.astype(dtype),
    }


def peers(request):
    code = request["code"]

    def planned(expression):
        def make(xp, *inputs):
            # Where clarray gives a Lua value, a GPU's peer reads its own back too.
            text = f"({expression}).item()" if request["is_value"] and xp.__name__ != "numpy" else expression
            return eval("lambda: " + text, {**names_for(xp), **dict(zip(code["inputs"], inputs))})

        return Planned(make)

    return {name: planned(code[name]) for name in ("numpy", "cupy", "torch") if code[name]}
