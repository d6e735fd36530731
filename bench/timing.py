"""Times pipelines of commands, and prints them beside a reference."""

import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Command = list[str | Path]
Pipeline = list[Command]
Clock = Callable[[], float]


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def shell_line(pipeline: Pipeline) -> str:
    return " | ".join(shlex.join(map(str, command)) for command in pipeline)


def cpu_clock() -> float:
    """The CPU time of the commands that have ended. A busy machine disturbs it less."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds_of(pipeline: Pipeline, clock: Clock = time.perf_counter) -> float:
    """Runs it with no shell, whose start would count. The last command writes to a file."""
    with tempfile.TemporaryFile() as sink:
        start = clock()
        processes: list[subprocess.Popen[bytes]] = []
        for command in pipeline:
            source = processes[-1].stdout if processes else None
            output = sink if command is pipeline[-1] else subprocess.PIPE
            processes.append(subprocess.Popen(command, stdin=source, stdout=output))
            if source:
                source.close()
        if any([process.wait() for process in processes]):
            sys.exit(f"failed: {shell_line(pipeline)}")
        return clock() - start


def peak_of(pipeline: Pipeline) -> float:
    """Of the largest process. GNU time is asked, because a child of Python inherits its peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        seconds_of([["time", "-f", "%M", "-o", report.name, "sh", "-c", shell_line(pipeline)]])
        return int(report.read()) / 1024


def measure(pipeline: Pipeline, patience: float, clock: Clock) -> Cost:
    """The best of up to 50 runs in `patience` seconds, after one that warms the caches."""
    peak = peak_of(pipeline)
    times = [seconds_of(pipeline, clock)]
    while sum(times) < patience and len(times) < 50:
        times.append(seconds_of(pipeline, clock))
    return Cost(min(times), peak)


def print_comparison(title: str, cases: dict[str, Pipeline], patience: float, clock: Clock) -> None:
    """Ratios are to the first case."""
    print(f"\n{title}")
    reference = None
    for name, pipeline in cases.items():
        cost = measure(pipeline, patience, clock)
        reference = reference or cost
        ratio = cost.seconds / reference.seconds
        print(
            f"  {name:42}{cost.seconds * 1000:10,.1f} ms{ratio:9.1f} x{cost.mebibytes:8,.0f} MiB",
            flush=True,
        )
