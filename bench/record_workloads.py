"""Logs, sampled profiles and results. Each writer takes a number of records."""

import itertools
import json
import random
from collections.abc import Iterator

from stacks import NOUNS, VERBS, Stack, cumulative_weights, make_stacks
from workloads import Writer, numbered

SYSTEM_CALLS = "read write openat close futex mmap fsync poll".split()
RUNS = 10
THREADS = 8


def samples(count: int) -> list[Stack]:
    """Drawn by weight from a tenth as many call paths, since a longer recording meets more."""
    stacks = make_stacks(count // 10)
    return random.Random(1).choices(stacks, cum_weights=cumulative_weights(len(stacks)), k=count)


def latencies(count: int) -> Iterator[tuple[int, float]]:
    """Each in µs, after its number."""
    rng = random.Random(1)
    return ((number, rng.lognormvariate(6, 1)) for number in range(count))


def firefox(count: int) -> Iterator[bytes]:
    drawn = samples(count)
    functions = numbered(drawn)
    rows: dict[tuple[int | None, int], int] = {}

    def row_of(stack: Stack) -> int | None:
        row = None
        for function in stack:
            row = rows.setdefault((row, functions[function]), len(rows))
        return row

    leaves = {stack: row_of(stack) for stack in dict.fromkeys(drawn)}
    thread = {
        "name": "depot",
        "stackTable": {"prefix": [row[0] for row in rows], "frame": [row[1] for row in rows]},
        "frameTable": {"func": list(functions.values())},
        "funcTable": {"name": list(functions.values())},
        "samples": {"stack": [leaves[stack] for stack in drawn], "time": list(range(count))},
        "stringArray": [function.name for function in functions],
    }
    yield json.dumps({"meta": {"interval": 1}, "libs": [], "threads": [thread]}).encode()


def stackprof(count: int) -> Iterator[bytes]:
    drawn = samples(count)
    ids = numbered(drawn)
    profile = {
        "mode": "wall",
        "interval": 1000,
        "missed_samples": 0,
        "frames": {number: {"name": f.name, "file": "depot.rb"} for f, number in ids.items()},
        "raw": [item for stack in drawn for item in (len(stack), *map(ids.get, stack), 1)],
        "raw_timestamp_deltas": [1000] * count,
    }
    yield json.dumps(profile).encode()


def rprof(count: int) -> Iterator[bytes]:
    yield b"sample.interval=1000\n"
    for stack in samples(count):
        yield "".join(f'"{function.name}" ' for function in stack[::-1]).encode() + b"\n"


def strace(count: int) -> Iterator[bytes]:
    for i, micros in latencies(count):
        call = f'{SYSTEM_CALLS[i % 7]}(3, "depot", 5) = 5 <{micros / 1e6:.6f}>'
        yield f"{700 + i % THREADS} {1.9e9 + i / 1e3:.6f} {call}\n".encode()


def switches(count: int) -> Iterator[bytes]:
    """The text of `perf script`, for threads that each run, wake the next and fall asleep."""
    for i, stack in enumerate(samples(count // 3)):
        this, following = 700 + i % THREADS, 700 + (i + 1) % THREADS
        start = f"depot {this} [000] {1000 + i / 1e3:.3f}"
        chain = "".join(f"\t{f.address:16x} {f.name} ({f.module})\n" for f in stack[:-5:-1])
        if i == 0:
            yield f"{start}000: PERF_RECORD_COMM exec: depot:{this}/{this}\n".encode()
        yield (
            f"{start}100:     900000 cpu-clock: \n{chain}\n"
            f"{start}800: sched:sched_waking: comm=depot pid={following} prio=120 target_cpu=000\n"
            f"{start}900: sched:sched_switch: depot:{this} [120] S ==> depot:{following} [120]\n"
            f"{chain}\n"
        ).encode()


def ftrace_switches(count: int) -> Iterator[bytes]:
    """The same threads in the kernel's own trace, with the stack of each switch."""
    for i, stack in enumerate(samples(count // 3)):
        this, following = 700 + i % THREADS, 700 + (i + 1) % THREADS
        start = f"depot-{this} [000] d..2. {1000 + i / 1e3:.3f}"
        chain = "".join(f" => {VERBS[f.address % 13]}_{f.address % 997}\n" for f in stack[:-5:-1])
        yield (
            f"{start}800: sched_waking: comm=depot pid={following} prio=120 target_cpu=000\n"
            f"{start}900: sched_switch: depot:{this} [120] S ==> depot:{following} [120]\n"
            f"{start}901: <stack trace>\n{chain}"
        ).encode()


def pgbench_log(count: int) -> Iterator[bytes]:
    for i, micros in latencies(count):
        yield f"{i % THREADS} {i} {micros:.0f} 0 {1900000000 + i // 1000} {i % 1000}000\n".encode()


def latency_table(count: int) -> Iterator[bytes]:
    yield b"timestamp,endpoint,latency_us\n"
    for i, micros in latencies(count):
        yield f"{1.9e9 + i / 1e3:.3f},/{NOUNS[i % len(NOUNS)]},{micros:.0f}\n".encode()


def sweep_table(count: int) -> Iterator[bytes]:
    """Four curves with three runs at each point, so there are more points in a larger one."""
    yield b"mode,clients,run,tps\n"
    rng = random.Random(1)
    for clients, mode, run in itertools.product(range(1, count // 12 + 1), range(4), range(3)):
        tps = (mode + 1) * 1000 * clients**0.5 * rng.uniform(0.95, 1.05)
        yield f"{VERBS[mode]},{clients},{run},{tps:.0f}\n".encode()


def results(count: int) -> Iterator[tuple[str, int, list[float]]]:
    """The name, the parameter and the times of the runs of each benchmark."""
    rng = random.Random(1)
    for i in range(count // RUNS):
        yield f"route{i // 8}", 8 << i % 8, [round(rng.uniform(900, 999), 1) for _ in range(RUNS)]


def google_benchmark(count: int) -> Iterator[bytes]:
    entries = [
        {"name": f"BM_{name}/{size}", "iterations": 1000, "real_time": time, "cpu_time": time}
        for name, size, times in results(count)
        for time in times
    ]
    yield json.dumps({"benchmarks": entries}).encode()


def jmh(count: int) -> Iterator[bytes]:
    def score(times: list[float]) -> dict[str, object]:
        forks = [[time] for time in times]
        return {"score": sum(times) / RUNS, "scoreUnit": "ns/op", "rawData": forks}

    entries = [
        {"benchmark": name, "mode": "avgt", "params": {"size": size}, "primaryMetric": score(times)}
        for name, size, times in results(count)
    ]
    yield json.dumps(entries).encode()


def hyperfine(count: int) -> Iterator[bytes]:
    entries = [
        {"command": f"{name} {size}", "median": 950, "times": times, "parameters": {"size": size}}
        for name, size, times in results(count)
    ]
    yield json.dumps({"results": entries}).encode()


WRITERS: tuple[Writer, ...] = (
    firefox,
    stackprof,
    rprof,
    strace,
    switches,
    ftrace_switches,
    pgbench_log,
    latency_table,
    google_benchmark,
    jmh,
    hyperfine,
)
