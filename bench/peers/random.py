"""Peers for bench/jobs/random.lua."""
import itertools

from backends import Planned


def with_generator(draw):
    """draw(rng, n) on the Generator that NumPy and CuPy share."""

    def make(xp, n):
        rng = xp.random.default_rng(1)
        return lambda: draw(rng, n)

    return Planned(make)


def with_key(draw):
    """draw(jax.numpy, jax.random, key, n), compiled, with another key each time."""

    def make(xp, n):
        import jax

        compiled = jax.jit(lambda key: draw(xp, jax.random, key, n))
        keys = itertools.cycle([jax.random.key(seed) for seed in range(64)])
        return lambda: compiled(next(keys))

    return Planned(make)


def peers(draw, legacy=None):
    """CuPy's older functions call cuRAND's host interface, which is often the faster."""
    found = {"numpy": with_generator(draw), "cupy": with_generator(draw)}
    return {**found, "cupy legacy": lambda cupy, n: legacy(cupy.random, n)} if legacy else found


def alike(draw):
    return peers(draw, draw)


def payoff(xp, z):
    return xp.maximum(100 * xp.exp(0.03 + 0.2 * z) - 100, 0).mean()


def torch_payoff(torch, n):
    return (100 * torch.exp(0.03 + 0.2 * torch.randn(n, device="cuda")) - 100).clamp(min=0).mean()


def numpy_payoff(numpy, n):
    rng = numpy.random.default_rng(1)
    return lambda: payoff(numpy, rng.standard_normal(n, dtype="float32"))


JOBS = {
    "randn": {
        **alike(lambda rng, n: rng.standard_normal(n, dtype="float32")),
        "torch": lambda torch, n: torch.randn(n, device="cuda"),
        "jax": with_key(lambda xp, random, key, n: random.normal(key, (n,), "float32")),
    },
    "Monte Carlo mean": {
        "numpy": Planned(numpy_payoff),
        "cupy": lambda cupy, n: payoff(cupy, cupy.random.standard_normal(n, dtype="float32")),
        "torch": torch_payoff,
        "torch.compile": torch_payoff,
        "jax": with_key(lambda xp, random, key, n: payoff(xp, random.normal(key, (n,), "float32"))),
    },
    "randn float64": alike(lambda rng, n: rng.standard_normal(n)),
    "uniform": alike(lambda rng, n: rng.random(n, dtype="float32")),
    "uniform float64": alike(lambda rng, n: rng.random(n)),
    "integers": peers(lambda rng, n: rng.integers(1, 1001, n), lambda random, n: random.randint(1, 1001, n)),
    "integers int32": peers(
        lambda rng, n: rng.integers(1, 1001, n, dtype="int32"),
        lambda random, n: random.randint(1, 1001, n, dtype="int32"),
    ),
    "bernoulli": alike(lambda rng, n: rng.random(n, dtype="float32") < 0.3),
    "exponential": alike(lambda rng, n: rng.standard_exponential(n, dtype="float32")),
    "exponential float64": alike(lambda rng, n: rng.standard_exponential(n)),
    "lognormal float64": {
        "numpy": with_generator(lambda rng, n: rng.lognormal(0, 0.5, n)),
        "cupy legacy": lambda cupy, n: cupy.random.lognormal(0, 0.5, n),
    },
    "gamma 2.5": alike(lambda rng, n: rng.standard_gamma(2.5, n, dtype="float32")),
    "gamma 2.5 float64": alike(lambda rng, n: rng.standard_gamma(2.5, n)),
    "gamma 0.5 float64": alike(lambda rng, n: rng.standard_gamma(0.5, n)),
    "beta float64": alike(lambda rng, n: rng.beta(2, 3, n)),
    "poisson 4": alike(lambda rng, n: rng.poisson(4, n)),
    "poisson 100": alike(lambda rng, n: rng.poisson(100, n)),
    "binomial 10": alike(lambda rng, n: rng.binomial(10, 0.3, n)),
    "binomial 1000": alike(lambda rng, n: rng.binomial(1000, 0.3, n)),
    "permutation": {
        "numpy": with_generator(lambda rng, n: rng.permutation(n)),
        "cupy legacy": lambda cupy, n: cupy.random.permutation(n),
        "torch": lambda torch, n: torch.randperm(n, device="cuda"),
    },
}
