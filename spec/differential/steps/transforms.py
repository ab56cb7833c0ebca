"""Fourier and cosine transforms, and convolution."""
import numpy as np
from program import largest, options, require, step


def signal(p, kinds="biufc"):
    """Returns an array's name, its value in double precision, and a function that rounds a result as clarray does."""
    a, x = p.array(kinds)
    require(x.ndim > 0 and x.size > 0 and np.isfinite(x).all() and largest(x) < 1e15)
    single = x.dtype.char in "fF"
    narrow = lambda value: value.astype(("F" if value.dtype.kind == "c" else "f") if single else value.dtype)
    return a, x.astype(np.result_type(x, float)), narrow


def expect(p, code, value, x, reordered=False):
    p.rounded(code, value, max(largest(value), largest(x)), reordered=reordered)


@step(2.5)
def one_axis(p):
    a, x, narrow = signal(p)
    name, norm = p.choose("fft", "ifft", "rfft", "irfft"), p.choose(None, None, "ortho", "forward")
    entries = {"axis": p.axis(x), "n": p.choose(None, None, p.choose(*p.lengths)), "norm": norm}
    require(x.size * (entries["n"] or 1) < 2e7)
    expect(p, f"{a}:{name} {options(**entries)}", narrow(getattr(np.fft, name)(x, **entries)), x)


@step(1)
def several_axes(p):
    a, x, narrow = signal(p)
    name, axes = p.choose("fftn", "ifftn", "rfftn", "irfftn"), p.axes(x)
    shape = p.choose(None, [x.shape[axis] + p.below(4) - 1 for axis in axes])
    expect(p, f"{a}:{name} {options(axes=axes, shape=shape)}", narrow(getattr(np.fft, name)(x, shape, axes)), x)


@step(1)
def fused_spectra(p):
    a, x, narrow = signal(p, "f")
    n, spectra = x.shape[-1], np.fft.rfft(x)
    if x.ndim == 1 or p.chance():
        return expect(p, f"({a}:rfft() * 2 + 1):irfft {options(n=n)}", narrow(np.fft.irfft(spectra * 2 + 1, n)), x)
    expect(p, f"({a}:rfft():abs() ^ 2):mean {options(axis=0)}", narrow(np.mean(np.abs(spectra) ** 2, 0)), x, True)


@step(0.4)
def cosine(p):
    a, x, narrow = signal(p, "iuf")
    axis, kind = p.axis(x), p.choose(2, 4)
    require(x.shape[axis] < 300)
    i = np.arange(x.shape[axis], dtype=np.longdouble)
    basis = 2 * np.cos(np.arccos(np.longdouble(-1)) * np.outer(i + 0.5, i + (0.5 if kind == 4 else 0)) / len(i))
    value = np.moveaxis(np.moveaxis(x, axis, -1) @ basis.astype(float), -1, axis)
    expect(p, f"{a}:dct {options(axis=axis, type=kind)}", narrow(value), x)


@step(0.4)
def short_time(p):
    a, x, narrow = signal(p, "f")
    size, hop = p.choose((4, 2), (16, 5), (30, 30))
    frames = np.lib.stride_tricks.sliding_window_view(x, size, -1)[..., ::hop, :]
    expect(p, f"{a}:stft {options(size=size, hop=hop)}", narrow(np.fft.rfft(frames * np.hanning(size + 1)[:-1])), x)


@step(0.8)
def convolve(p):
    a, x = p.vector("iufc")
    b, y = p.values([p.choose(*p.lengths)], x.dtype)
    name, mode = p.choose("convolve", "correlate"), p.choose("full", "same", "valid")
    require(x.size * y.size < (1e5 if x.dtype.kind in "iu" else 3e7) and np.isfinite(x).all() and np.isfinite(y).all())
    code, value = f"{a}:{name}({b}, {options(mode=mode)})", getattr(np, name)(x, y, mode)
    if x.dtype.kind in "iu":
        return p.exact(code, value)
    p.rounded(code, value, largest(x) * largest(y) * min(x.size, y.size))
