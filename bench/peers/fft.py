"""Peers for bench/jobs/fft.lua."""
import os
from functools import partial
from types import SimpleNamespace

from backends import Planned
from programs import vkfft

CORES = len(os.sched_getaffinity(0))
TRANSFORMS = ("fft", "fft2", "rfft", "irfft")


def threaded_scipy():
    import scipy.fft

    return SimpleNamespace(**{name: partial(getattr(scipy.fft, name), workers=CORES) for name in TRANSFORMS})


def planned_fftw(pyfftw):
    """Transforms that measure a plan on first use, and then reuse it and its output."""
    plans = {}

    def transform(name, x):
        if name not in plans:
            pyfftw.config.PLANNER_EFFORT = "FFTW_MEASURE" if x.shape[-1] < 1 << 16 else "FFTW_ESTIMATE"
            plans[name] = getattr(pyfftw.builders, name)(pyfftw.byte_align(x.copy()), threads=CORES)
        return plans[name](x)

    return SimpleNamespace(**{name: partial(transform, name) for name in TRANSFORMS})


def peers(job, compiled=False):
    """job(fft, *inputs) with each library's transforms."""
    names = ("cupy", "torch", "jax") + (("torch.compile",) if compiled else ())
    return {
        "scipy": Planned(lambda _, *inputs: partial(job, threaded_scipy(), *inputs)),
        "fftw": Planned(lambda pyfftw, *inputs: partial(job, planned_fftw(pyfftw), *map(pyfftw.byte_align, inputs))),
        **{name: lambda xp, *inputs: job(xp.fft, *inputs) for name in names},
    }


def power(fft, x, window):
    return abs(fft.rfft(x * window)) ** 2


ROWS = {**peers(lambda fft, x: fft.fft(x)), "vkfft": vkfft(1)}

JOBS = {
    "power spectrogram": peers(power, compiled=True),
    "mean power": peers(lambda fft, x, window: power(fft, x, window).mean(0), compiled=True),
    "filter": peers(lambda fft, x, response: fft.irfft(fft.rfft(x) * response), compiled=True),
    **{f"rows of {length}": ROWS for length in (1024, 4096, 1000, 1009, "1024 complex128", "1024 by clFFT")},
    **{f"random length {sample}": ROWS for sample in range(1, 7)},
    "one long": ROWS,
    "square": {**peers(lambda fft, x: fft.fft2(x)), "vkfft": vkfft(2)},
}
