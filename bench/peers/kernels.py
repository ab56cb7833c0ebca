"""Peers for bench/jobs/kernels.lua. Lua and LuaJIT use one core and doubles; Numba uses every core."""
import os
import shutil
import subprocess

import numpy

from backends import Planned, Timed

INTERPRET = os.path.join(os.path.dirname(__file__), "..", "kernels", "interpret.lua")
f32 = numpy.float32


def interpreted(program, job):
    def measure(first, *_):
        if not shutil.which(program):
            return None
        return float(subprocess.check_output([program, INTERPRET, job, str(len(first))]))

    return Timed(measure)


def mandelbrot(numba):
    def run(res, ims, steps):
        for row in numba.prange(len(ims)):
            for column in range(len(res)):
                x, y, found = f32(0), f32(0), 0
                for step in range(1, 257):
                    x, y = x * x - y * y + res[column], f32(2) * x * y + ims[row]
                    if x * x + y * y > f32(4):
                        found = step
                        break
                steps[row, column] = found

    return run


def nbody(numba):
    def run(position, mass, pull):
        for i in numba.prange(len(position)):
            x, y, z = position[i, 0], position[i, 1], position[i, 2]
            ax, ay, az = f32(0), f32(0), f32(0)
            for j in range(len(position)):
                dx, dy, dz = position[j, 0] - x, position[j, 1] - y, position[j, 2] - z
                nearness = f32(1) / numpy.sqrt(dx * dx + dy * dy + dz * dz + f32(0.01))
                strength = mass[j] * nearness * nearness * nearness
                ax, ay, az = ax + strength * dx, ay + strength * dy, az + strength * dz
            pull[i, 0], pull[i, 1], pull[i, 2] = ax, ay, az

    return run


def life(numba):
    def run(board, next_board):
        height, width = board.shape
        for i in numba.prange(height):
            above, row, below = board[(i + height - 1) % height], board[i], board[(i + 1) % height]
            for j in range(width):
                left, right = j - 1 if j > 0 else width - 1, j + 1 if j < width - 1 else 0
                neighbours = (above[left] + above[j] + above[right] + row[left] + row[right]
                              + below[left] + below[j] + below[right])
                next_board[i, j] = neighbours == 3 or neighbours + row[j] == 3

    return run


def compiled(program):
    def make(numba, *inputs):
        run = numba.njit(parallel=True, error_model="numpy")(program(numba))
        return lambda: run(*inputs)

    return Planned(make)


JOBS = {
    program.__name__: {
        "lua": interpreted(os.environ.get("LUA", "lua5.4"), program.__name__),
        "luajit": interpreted("luajit", program.__name__),
        "numba": compiled(program),
    }
    for program in (mandelbrot, nbody, life)
}
