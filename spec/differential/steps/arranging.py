"""Views, and copies in another arrangement."""
import numpy as np
from program import lua, options, require, step


@step(4)
def view(p):
    a, x = p.array()
    axis, order = p.axis(x), p.random.sample(range(x.ndim), x.ndim)
    shape = p.choose([x.size], [x.shape[-1], -1], [-1, x.shape[0]], [-1, 2], [2, 1, -1])
    code, make = p.choose(
        (f"transpose {lua([a + 1 for a in order])}", lambda: x.transpose(order)),
        ("transpose()", lambda: x.T),
        (f"flip {options(axis=axis)}", lambda: np.flip(x, axis)),
        (f"expand_dims {options(axis=axis)}", lambda: np.expand_dims(x, axis)),
        ("squeeze()", x.squeeze),
        (f"reshape {lua(shape)}", lambda: x.reshape(shape)),
        (f"broadcast_to {lua((2,) + x.shape)}", lambda: np.broadcast_to(x, (2,) + x.shape)),
        ("frames(3, 2)", lambda: np.lib.stride_tricks.sliding_window_view(x, 3, -1)[..., ::2, :]),
    )
    p.view(f"{a}:{code}", make())


@step(3)
def copy(p):
    a, x = p.array()
    axis, shift, n = p.axis(x), p.below(40) - 20, p.choose(1, 1, 2)
    mode = p.choose("constant", "edge", "reflect", "symmetric", "wrap")
    widths, counts = [[p.below(4), p.below(6)] for _ in x.shape], p.choose([2], [2, 1], [1, 3], [2, 1, 2])
    require(x.dtype.kind != "c" or np.isfinite(x).all())
    code, make = p.choose(
        (f"roll({shift}, {options(axis=axis)})", lambda: np.roll(x, shift, axis)),
        (f"roll({shift})", lambda: np.roll(x, shift)),
        (f"tile {lua(counts)}", lambda: np.tile(x, counts)),
        (f"pad({lua(widths)}, {options(mode=mode)})", lambda: np.pad(x, widths, mode)),
        (f"diff {options(axis=axis, n=n)}", lambda: np.diff(x, n, axis)),
        ("flatten()", x.flatten),
        ("fftshift()", lambda: np.fft.fftshift(x)),
        (f"ifftshift {options(axes=[axis])}", lambda: np.fft.ifftshift(x, axis)),
    )
    p.exact(f"{a}:{code}", make())


@step(1.5)
def join(p):
    names, arrays = zip(*(p.array() for _ in range(p.choose(1, 2, 2, 3))))
    axis, name = p.axis(arrays[0]), p.choose("concatenate", "stack")
    p.exact(f"ca.{name}({{ {', '.join(names)} }}, {options(axis=axis)})", getattr(np, name)(arrays, axis))
