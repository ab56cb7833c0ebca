"""Peers that are programs. Each is built if its tools are present, and prints its median milliseconds."""
import functools
import os
import pathlib
import shutil
import subprocess

from backends import Timed

ROOT = pathlib.Path(__file__).resolve().parents[2]
COMMANDS = {
    "cub.cu": ["nvcc", "-O3", "-arch=native"],
    "vkfft.c": ["cc", "-w", "-DCL_TARGET_OPENCL_VERSION=120", "-lOpenCL", "-lm"],
}


@functools.cache
def built(name):
    compiler, *flags = COMMANDS[name]
    source = ROOT / "bench/peers" / name
    program = ROOT / "build/bench/peers" / source.stem
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        if not shutil.which(compiler):
            return None
        program.parent.mkdir(parents=True, exist_ok=True)
        partial = f"{program}.{os.getpid()}"
        subprocess.run([compiler, source, "-o", partial, *flags], check=True)
        os.replace(partial, program)
    return program


def run(name, arguments, x):
    if not built(name):
        return None
    command = [built(name), *map(str, arguments)]
    return float(subprocess.run(command, input=x.tobytes(), stdout=subprocess.PIPE, check=True).stdout)


def cub(job):
    """`job` is "sort", "argsort", or "select", which keeps the elements above 0. They take float32 vectors."""
    return Timed(lambda x: run("cub.cu", [job, x.size], x))


def vkfft(axes):
    """Transforms the last one or two axes of a complex array."""

    def measure(x):
        width, height = x.shape[-1], x.shape[-2] if axes == 2 else 1
        return run("vkfft.c", [x.itemsize, width, height, x.size // width // height], x)

    return Timed(measure)
