"""Peers for bench/jobs/files.lua."""
import numpy

TABLE = {"numpy": lambda xp, path: xp.loadtxt(path, delimiter=",")}
PRODUCT = {name: lambda xp, a, b: a @ b for name in ("numpy", "cupy", "torch", "jax")}

JOBS = {
    "load npy 1 GiB": {
        "numpy": lambda xp, path: xp.load(path),
        "cupy": lambda xp, path: xp.load(path),
        "torch": lambda torch, path: torch.from_numpy(numpy.load(path)).cuda(),
    },
    "load csv 17 digits": TABLE,
    "load csv 3 decimals": TABLE,
    "matmul": PRODUCT,
    "matmul stack of 32x32": PRODUCT,
    "matmul vector": PRODUCT,
}
