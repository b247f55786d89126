"""Print CPython's median time, in microseconds, to compile and run each of a JSON list of programs on standard input.

    go test ./internal/python -run '^$' -bench RealPrograms -python python3

The programs run unguarded, in this process. A first pass is not timed, so their imports are already loaded.
"""

import contextlib
import io
import json
import statistics
import sys
import time
from typing import Any


def microseconds(program: str) -> float:
    start = time.perf_counter()
    names: dict[str, Any] = {"__name__": "__main__"}
    exec(program, names)
    str(names["solution"]() if callable(names.get("solution")) else names.get("answer", names.get("ans")))
    return (time.perf_counter() - start) * 1e6


def main() -> None:
    programs = json.load(sys.stdin)
    with contextlib.redirect_stdout(io.StringIO()):
        passes = [[microseconds(program) for program in programs] for _ in range(2)]
    print(statistics.median(passes[-1]))


if __name__ == "__main__":
    main()
