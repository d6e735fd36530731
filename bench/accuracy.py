#!/usr/bin/env python3
"""Compares what flamepress reads from a perf.data with what it reads from `perf script` of it.

The result is the table in docs/perf-data.md, and each function whose total differs by over 1%.
"""

import argparse
import subprocess
import sys
from collections import Counter
from pathlib import Path

from native_recordings import SUBJECTS, record

Stacks = Counter[tuple[str, ...]]
NOTED_POINTS = 1.0


def output_of(*command: str | Path, stdin: bytes = b"") -> bytes:
    return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout


def stacks_of(folded: bytes) -> Stacks:
    lines = (line.rsplit(" ", 1) for line in folded.decode().splitlines())
    return Counter({tuple(frames.split(";")): int(weight) for frames, weight in lines})


def function_totals(stacks: Stacks) -> Counter[str]:
    totals: Counter[str] = Counter()
    for frames, weight in stacks.items():
        totals.update(dict.fromkeys(frames, weight))
    return totals


def with_only(stacks: Stacks, names: set[str]) -> Stacks:
    kept: Stacks = Counter()
    for frames, weight in stacks.items():
        kept[tuple(name for name in frames if name in names)] += weight
    return kept


def compare(name: str, ours: Stacks, perfs: Stacks) -> tuple[str, list[str]]:
    """A row of the table, and a line for each function that differs."""
    percent = 100 / perfs.total()
    our_totals, perf_totals = function_totals(ours), function_totals(perfs)
    shared = our_totals.keys() & perf_totals.keys()
    same = (ours & perfs).total()
    alike = (with_only(ours, shared) & with_only(perfs, shared)).total()
    total = "exact" if ours.total() == perfs.total() else "WRONG"
    differences = [
        f"{our_totals[function] * percent:6.1f} {perf_totals[function] * percent:6.1f}"
        f"  {function[:100]}"
        for function, _ in (our_totals | perf_totals).most_common()
        if abs(our_totals[function] - perf_totals[function]) * percent > NOTED_POINTS
    ]
    return f"| {name} | {total} | {same * percent:.1f}% | {alike * percent:.1f}% |", differences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="recordings are kept beside it")
    parser.add_argument("subjects", nargs="*", help=f"of: {'; '.join(SUBJECTS)}")
    parser.add_argument("--seconds", type=float, default=1, help="how long each program runs")
    options = parser.parse_intermixed_args()
    if unknown := set(options.subjects) - set(SUBJECTS):
        parser.error(f"there is no subject {min(unknown)}")
    program = options.program.resolve()
    folder = program.parent / "workloads"
    folder.mkdir(exist_ok=True)

    rows = []
    for name in options.subjects or SUBJECTS:
        if not SUBJECTS[name].is_possible():
            print(f"{name}: left out, since its tools are not installed\n")
            continue
        recording = record(folder, name, SUBJECTS[name], options.seconds)
        script = output_of("perf", "script", "--max-stack=1024", "-i", recording)
        ours = stacks_of(output_of(program, "fold", recording))
        row, differences = compare(name, ours, stacks_of(output_of(program, "fold", stdin=script)))
        rows.append(row)
        print(f"{name}: percent here, and through perf", *differences, "", sep="\n", flush=True)
    print("| program | total | same stacks | same in the names that both have |")
    print("| --- | --- | ---: | ---: |", *rows, sep="\n")
    sys.exit(any("WRONG" in row for row in rows))


if __name__ == "__main__":
    main()
