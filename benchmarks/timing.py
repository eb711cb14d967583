"""Times a whole Python process. Needs Linux or macOS."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # at its peak

    def clocks(self) -> dict[str, float]:
        return {"seconds": self.seconds, "cpu_seconds": self.cpu_seconds}


def time_python(*arguments: object, source: Path | None = None, **options: Any) -> Timing:
    """It runs in `source`, which Python searches first. `options` go to `Popen`."""
    command = [sys.executable, *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=source, stdout=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        raise SystemExit(f"Failed in {source or Path.cwd()}: {command}")
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)
