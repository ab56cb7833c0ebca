"""CUB as a peer: builds peers/cub.cu with nvcc, if there is one, and runs its jobs on float32 vectors."""
import functools
import os
import shutil
import subprocess
import tempfile

from backends import Timed

FOLDER = tempfile.TemporaryDirectory(prefix="clarray-cub-")


@functools.cache
def program():
    nvcc = shutil.which("nvcc")
    if not nvcc:
        return None
    source = os.path.join(os.path.dirname(__file__), "..", "peers", "cub.cu")
    built = os.path.join(FOLDER.name, "cub")
    subprocess.run([nvcc, "-O3", "-arch=native", "-o", built, source], check=True)
    return built


def cub(job):
    """`job` is "sort", "argsort", or "select", which keeps the elements above 0."""

    def measure(x):
        if not program():
            return None
        command = [program(), job, str(x.size)]
        return float(subprocess.run(command, input=x.tobytes(), stdout=subprocess.PIPE, check=True).stdout)

    return Timed(measure)
