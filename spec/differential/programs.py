"""Usage: programs.py FIRST_SEED COUNT. Prints random Lua programs with the values that NumPy 2 gives."""
import signal
import sys
import warnings

from program import FAMILY, Program
from steps import arranging, compiled, elementwise, indexing, ordering, reducing, transforms  # noqa: F401

warnings.simplefilter("ignore")
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
first, count = map(int, sys.argv[1:])
for seed in range(first, first + count):
    print(f"-- seed {seed} of family {seed // FAMILY}", *Program(seed).write(), "-- end", sep="\n", flush=True)
