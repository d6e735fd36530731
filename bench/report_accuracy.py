#!/usr/bin/env python3
"""Measures how well flamepress rebuilds call paths from the text of `perf report`.

Each recording is printed in each style and read back. The truth is its `perf script`.
The result is the table in docs/perf-report.md.
"""

import argparse
import json
import re
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

CallPath = tuple[str, ...]
Stack = tuple[CallPath, float]
Shares = dict[CallPath, float]

STYLES = [
    "",
    "-g graph,0",
    "-g graph,callee",
    "-g fractal",
    "-g fractal,callee",
    "-g flat",
    "-g folded",
    "--no-children -g folded,0,caller,period",
    "--no-children -g graph,0,caller",
    "--no-children -g flat,0,caller",
    "--no-children -g fractal,callee",
    "--no-children -g fractal,caller",
    "--no-children -g graph,callee",
    "--no-children -g graph,caller",
]
LEAST_SHARE = 2.0
CLOSE_ENOUGH = 0.1
PLACEHOLDERS = {"[truncated]", "[not listed]"}
LONGEST_NAME = 1023  # that perf prints in a chain
FAILED_UNWIND = "0xffffffffffffffff"  # no frame, and only some styles print it


class Truth(NamedTuple):
    shares: Shares
    unmapped: set[str]  # addresses in no file, which both outputs spell alike


class Accuracy(NamedTuple):
    errors: list[float]  # in points, of each true call path of LEAST_SHARE or more
    overstated: float  # the most by which any call path, true or not, is drawn too wide
    marked: float  # the share of the stacks that have a placeholder


def output_of(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(
        command, input=stdin, capture_output=True, check=True, encoding="utf-8", errors="replace"
    ).stdout


def comparable(name: str, unmapped: set[str]) -> str:
    """`perf script` gives an address within its file, which shares only the offset in a page."""
    if re.fullmatch(r"0x[0-9a-f]+", name) and name not in unmapped:
        return f"?{int(name, 16) % 4096:03x}"
    return name.removesuffix(" (inlined)")[:LONGEST_NAME].replace(";", ":").strip()


def call_path(names: Iterable[str], unmapped: set[str]) -> CallPath:
    return tuple(comparable(name, unmapped) for name in names if name != FAILED_UNWIND)


def read_truth(recording: Path) -> Truth:
    text = output_of("perf", "script", "-i", recording, "-F", "comm,period,ip,sym,dso")
    unmapped = {f"0x{address}" for address in re.findall(r"(\w+) \[unknown] \(\[unknown]", text)}
    stacks = []
    for sample in text.strip().split("\n\n"):
        command, period = sample.strip().split("\n")[0].rsplit(maxsplit=1)
        frames = reversed(re.findall(r"(?m)^\t *(\w+) (.*) \(.*\)$", sample))
        names = [f"0x{address}" if name == "[unknown]" else name for address, name in frames]
        stacks.append((call_path([command, *names], unmapped), float(period)))
    return Truth(shares_of(stacks, sum(weight for _, weight in stacks)), unmapped)


def rebuilt_stacks(program: Path, report: str, unmapped: set[str]) -> Iterator[Stack]:
    for line in output_of(program, "fold", stdin=report).splitlines():
        frames, weight = line.rsplit(" ", 1)
        yield call_path(frames.split(";"), unmapped), float(weight)


def shares_of(stacks: Iterable[Stack], total: float) -> Shares:
    """The inclusive percentage of every call path."""
    shares: Shares = defaultdict(float)
    for frames, weight in stacks:
        for depth in range(len(frames)):
            shares[frames[: depth + 1]] += 100 * weight / total
    return shares


def measure(program: Path, report: str, truth: Truth) -> Accuracy:
    total = json.loads(output_of(program, "info", "--json", stdin=report))["total"]
    stacks = list(rebuilt_stacks(program, report, truth.unmapped))
    drawn = shares_of(stacks, total)
    claimed = [path for path in drawn if PLACEHOLDERS.isdisjoint(path)]
    marked = sum(weight for frames, weight in stacks if not PLACEHOLDERS.isdisjoint(frames))
    return Accuracy(
        errors=[
            abs(drawn.get(path, 0) - share)
            for path, share in truth.shares.items()
            if share >= LEAST_SHARE and len(path) > 1
        ],
        overstated=max([0, *(drawn[path] - truth.shares.get(path, 0) for path in claimed)]),
        marked=100 * marked / total,
    )


def table_row(label: str, results: list[Accuracy]) -> str:
    errors = [error for result in results for error in result.errors] or [0]
    overstated = max(result.overstated for result in results)
    marked = statistics.mean(result.marked for result in results)
    close = sum(error <= CLOSE_ENOUGH for error in errors)
    return (
        f"| {label} | {close} of {len(errors)} | {max(errors):.2f} "
        f"| {overstated:.2f} | {marked:.0f}% |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="a built flamepress")
    parser.add_argument("recordings", type=Path, nargs="+", help="of one event, with -g")
    parser.add_argument("--each", action="store_true", help="add a row for each recording")
    options = parser.parse_args()
    program = options.program.resolve()
    truths = {recording: read_truth(recording) for recording in options.recordings}

    print("| options | within 0.1 | worst error | overstated | marked |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for style in STYLES:
        results = []
        for recording, truth in truths.items():
            report = output_of("perf", "report", "--stdio", "-i", recording, *style.split())
            results.append(measure(program, report, truth))
            if options.each:
                print(table_row(recording.name, results[-1:]))
        print(table_row(f"`{style}`" if style else "none", results), flush=True)


if __name__ == "__main__":
    main()
