"""Usage: peers.py cpu|gpu REQUESTS. Prints a line of JSON for each job; bench/README.md has the rest."""
import functools
import importlib.util
import json
import os
import statistics
import sys
import time

import numpy

import expressions
from backends import BACKENDS, Planned, Timed

SLOW_SECONDS = 0.3


@functools.cache
def backend_named(name, kind):
    wanted = os.environ.get("PEERS")
    device, make, module = BACKENDS[name]
    if device != kind or (wanted and name not in wanted.split(",")):
        return None
    try:
        return make(module)
    except ImportError:
        return None


@functools.cache
def jobs_of(area):
    path = os.path.join(os.path.dirname(__file__), "..", "peers", area + ".py")
    spec = importlib.util.spec_from_file_location("peers_" + area, path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)  # torch.compile imports it by name
    spec.loader.exec_module(module)
    return module.JOBS


@functools.lru_cache(maxsize=32)
def read_file(path, dtype, backend):
    return backend.upload(read_file(path, dtype, None)) if backend else numpy.fromfile(path, dtype)


def read(value, backend=None):
    if not isinstance(value, dict):
        return value
    return read_file(value["path"], value["dtype"], backend).reshape(value["shape"])


def prepare(backend, peer, inputs):
    placed = [read(value, backend) for value in inputs]
    if isinstance(peer, Planned):
        return peer.make(backend.xp, *placed)
    # Numbers stay constants, as a compiler would see them in a user's function.
    is_array = [isinstance(value, dict) for value in inputs]

    def of_arrays(*arrays):
        remaining = iter(arrays)
        return peer(backend.xp, *[next(remaining) if array else value for array, value in zip(is_array, inputs)])

    arrays = [value for array, value in zip(is_array, placed) if array]
    compiled = backend.compile(of_arrays)
    if compiled is of_arrays:
        return functools.partial(peer, backend.xp, *placed)
    return functools.partial(compiled, *arrays)


def seconds(backend, run):
    before = time.perf_counter()
    backend.wait(run())
    return time.perf_counter() - before


def milliseconds(backend, run, effort):
    summary = min if effort.get("fastest") else statistics.median
    times = [seconds(backend, run)]
    if times[0] > SLOW_SECONDS:
        times += [seconds(backend, run) for _ in range(effort["least_runs"] // 4)]
        return 1000 * summary(times)
    for _ in range(effort["warm_ups"] - 1):
        seconds(backend, run)
    times = []
    while len(times) < effort["least_runs"] or (len(times) < effort["most_runs"] and sum(times) < effort["seconds"]):
        times.append(seconds(backend, run))
    return 1000 * summary(times)


def alike(ours, theirs):
    """Kolmogorov and Smirnov's test, which two samples of one distribution fail once in 10^7."""
    points = numpy.concatenate([ours, theirs])
    below = [numpy.searchsorted(numpy.sort(sample), points, "right") / sample.size for sample in (ours, theirs)]
    return bool(numpy.abs(below[0] - below[1]).max() < 2.9 * (2 / ours.size) ** 0.5)


def agrees(request, backend, result):
    result = result[0] if isinstance(result, tuple) else result
    flat = result.reshape(-1) if hasattr(result, "reshape") else None
    if (1 if flat is None else len(flat)) != request["size"]:
        return False
    theirs = numpy.asarray(result if flat is None else backend.download(flat[:: request["step"]]))
    ours = numpy.fromfile(request["sample"]["path"], request["sample"]["dtype"])
    ours = ours - 1 if request["positions"] else ours
    if request["drawn"]:
        return alike(ours.astype(float), theirs.astype(float))
    if not request["tolerance"]:
        return bool(numpy.all(ours == theirs))
    return bool(numpy.linalg.norm(ours - theirs) <= request["tolerance"] * numpy.linalg.norm(theirs))


def answer(request, kind):
    inputs, times, right = request["inputs"], {}, None
    peers = expressions.peers(request) if "code" in request else jobs_of(request["area"]).get(request["name"], {})
    for name, peer in peers.items():
        backend = backend_named(name.strip("()").split()[0], kind)
        if not backend:
            continue
        try:
            if isinstance(peer, Timed):
                times[name] = peer.measure(*map(read, inputs))
                continue
            run = prepare(backend, peer, inputs)
            result = run()
            if right is None and "sample" in request:
                right = agrees(request, backend, result)
            del result
            if "effort" in request:  # without it, the job only fills the peer's cache of kernels
                times[name] = milliseconds(backend, run, request["effort"])
        except Exception as error:  # one peer's failure should not lose the others' times
            print(f"{request['name']}: {name} failed: {error!r:.300}", file=sys.stderr)
            backend.wait(None)  # raises if CUDA is spoilt, and then a new process takes the other jobs
    return {"times": times, "right": right}


with open(sys.argv[2]) as file:
    for job in json.load(file):
        print(json.dumps({"row": job["row"], **answer(job, sys.argv[1])}), flush=True)
