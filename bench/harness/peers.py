"""Usage: peers.py cpu|gpu REQUESTS. Prints a line of JSON for each job; bench/README.md has the rest."""
import functools
import json
import os
import runpy
import statistics
import sys
import time

import numpy

from backends import BACKENDS, Planned, Timed

WARM_UPS, LEAST_RUNS, MOST_RUNS, SECONDS, SLOW_SECONDS = 3, 9, 301, 0.2, 0.3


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
    return runpy.run_path(os.path.join(os.path.dirname(__file__), "..", "peers", area + ".py"))["JOBS"]


@functools.lru_cache(maxsize=4)
def read_file(path, dtype):
    return numpy.fromfile(path, dtype)


def read(value):
    return read_file(value["path"], value["dtype"]).reshape(value["shape"]) if isinstance(value, dict) else value


def prepare(backend, peer, inputs):
    placed = [backend.upload(value) if isinstance(value, numpy.ndarray) else value for value in inputs]
    if isinstance(peer, Planned):
        return peer.make(backend.xp, *placed)
    # Numbers stay constants, as a compiler would see them in a user's function.
    is_array = [isinstance(value, numpy.ndarray) for value in inputs]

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


def median_milliseconds(backend, run):
    if seconds(backend, run) > SLOW_SECONDS:
        return 1000 * statistics.median(seconds(backend, run) for _ in range(3))
    for _ in range(WARM_UPS):
        seconds(backend, run)
    times = []
    while len(times) < LEAST_RUNS or (len(times) < MOST_RUNS and sum(times) < SECONDS):
        times.append(seconds(backend, run))
    return 1000 * statistics.median(times)


def agrees(request, backend, result):
    result = result[0] if isinstance(result, tuple) else result
    flat = result.reshape(-1) if hasattr(result, "reshape") else None
    if (1 if flat is None else len(flat)) != request["size"]:
        return False
    theirs = numpy.asarray(result if flat is None else backend.download(flat[:: request["step"]]))
    ours = read(request["sample"]) - 1 if request["positions"] else read(request["sample"])
    if not request["tolerance"]:
        return bool(numpy.all(ours == theirs))
    return bool(numpy.linalg.norm(ours - theirs) <= request["tolerance"] * numpy.linalg.norm(theirs))


def answer(request, kind):
    inputs = [read(value) for value in request["inputs"]]
    times, right = {}, None
    for name, peer in jobs_of(request["area"]).get(request["name"], {}).items():
        backend = backend_named(name.strip("()").split()[0], kind)
        if not backend:
            continue
        try:
            if isinstance(peer, Timed):
                times[name] = peer.measure(*inputs)
                continue
            run = prepare(backend, peer, inputs)
            result = run()
            if right is None and "sample" in request:
                right = agrees(request, backend, result)
            del result
            times[name] = median_milliseconds(backend, run)
        except Exception as error:  # one peer's failure should not lose the others' times
            print(f"{request['name']}: {name} failed: {error!r:.300}", file=sys.stderr)
    return {"times": times, "right": right}


with open(sys.argv[2]) as file:
    for row, job in enumerate(json.load(file), 1):
        print(json.dumps({"row": row, **answer(job, sys.argv[1])}), flush=True)
