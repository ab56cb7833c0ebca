"""Usage: compare.py FILE.wav... Checks examples/spectrum.lua against NumPy on 16-bit mono recordings."""
import os
import re
import subprocess
import sys
import wave

import numpy as np

FRAME, HOP = 1024, 256


def lua(*arguments):
    environment = {**os.environ, "LUA_CPATH_5_4": "build/?.so"}
    return subprocess.run(["lua5.4", *arguments], env=environment, stdout=subprocess.PIPE, check=True).stdout


def expected(path):
    with wave.open(path) as file:
        rate, samples = file.getframerate(), np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768
    draw = f"io.write(require('clarray').random.generator(1):normal({len(samples)}, {{dtype = 'float32'}}):tobytes())"
    noisy = samples + 0.1 * samples.std() * np.frombuffer(lua("-e", draw), np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(noisy, FRAME)[::HOP]
    power = np.abs(np.fft.rfft(frames * np.hanning(FRAME + 1)[:-1])) ** 2
    strong = np.flatnonzero(power > 10 * power.mean())
    loudest = []
    for position in strong[np.argsort(-power.flat[strong], kind="stable")]:
        frame, bin = divmod(position, power.shape[1])
        if all(abs(bin - other) >= 3 for other, _ in loudest):
            decibels = 10 * np.log10(power[frame, bin] / (FRAME / 4) ** 2)
            loudest.append((bin, f"{bin * rate / FRAME:7.1f} Hz {decibels:6.1f} dB at {frame * HOP / rate:.3f} s"))
    return [str(len(strong))] + [line for _, line in loudest[:5]]


failed = 0
for path in sys.argv[1:]:
    output = lua("examples/spectrum.lua", path).decode()
    actual = re.findall(r"^\d+(?= of )|(?<=^\d\. ).*", output, re.MULTILINE)
    if actual != expected(path):
        failed += 1
        print(path, actual, expected(path), sep="\n  ")
print(f"{len(sys.argv) - 1 - failed} passed, {failed} failed")
sys.exit(failed > 0)
