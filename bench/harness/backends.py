"""How to run a function on each peer library. A peer's name starts with its backend's."""
import importlib
import os

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


class Planned:
    """A peer that prepares first: make(xp, *inputs) returns the function to time."""

    def __init__(self, make):
        self.make = make


class Timed:
    """A peer that is another program: measure(*numpy_inputs) returns its milliseconds, or None."""

    def __init__(self, measure):
        self.measure = measure


class Host:
    def __init__(self, module):
        self.xp = importlib.import_module(module)

    def upload(self, array):
        return array

    def download(self, array):
        return array

    def compile(self, function):
        return function

    def wait(self, result):
        pass


class CuPy(Host):
    def upload(self, array):
        return self.xp.asarray(array)

    def download(self, array):
        return self.xp.asnumpy(array)

    def wait(self, result):
        self.xp.cuda.runtime.deviceSynchronize()


class Torch(Host):
    def upload(self, array):
        return self.xp.from_numpy(array).cuda()

    def download(self, array):
        return array.cpu().numpy()

    def wait(self, result):
        self.xp.cuda.synchronize()


class CompiledTorch(Torch):
    def compile(self, function):
        self.xp.compiler.reset()
        return self.xp.compile(function, dynamic=False)


class Jax(Host):
    def __init__(self, module):
        super().__init__(module)
        self.jax = importlib.import_module("jax")
        self.jax.config.update("jax_enable_x64", True)

    def upload(self, array):
        return self.xp.asarray(array)

    def compile(self, function):
        return self.jax.jit(function)

    def wait(self, result):
        self.jax.block_until_ready(result)


# name: (kind of device, class, the module that is passed as `xp`)
BACKENDS = {
    "numpy": ("cpu", Host, "numpy"),
    "scipy": ("cpu", Host, "scipy"),
    "numexpr": ("cpu", Host, "numexpr"),
    "fftw": ("cpu", Host, "pyfftw"),
    "numba": ("cpu", Host, "numba"),
    "lua": ("cpu", Host, "numpy"),
    "luajit": ("cpu", Host, "numpy"),
    "cupy": ("gpu", CuPy, "cupy"),
    "torch": ("gpu", Torch, "torch"),
    "torch.compile": ("gpu", CompiledTorch, "torch"),
    "jax": ("gpu", Jax, "jax.numpy"),
    "cub": ("gpu", Host, "numpy"),
    "vkfft": ("gpu", Host, "numpy"),
}
