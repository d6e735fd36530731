"""Times flamepress on workloads of its own, beside `wc -l` and the peers that are installed."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import native
import path_workloads
import record_workloads
import workloads
from timing import Command, Pipeline, cpu_clock, print_comparison
from workloads import Writer

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
PEER_PATH = f"{os.environ['PATH']}:/usr/share/perl5/Devel/NYTProf"
CHARTS = ("flame", "icicle", "tree", "graph", "bars", "breakdown", "report")
MEGABYTES: dict[Writer, int] = {
    workloads.perf_script: 250,
    workloads.perf_script_gzip: 250,
    workloads.folded: 150,
    workloads.perf_report: 25,
    workloads.ftrace: 250,
    workloads.ftrace_graph: 100,
    workloads.table: 50,
    workloads.bpftrace: 50,
    workloads.pprof: 10,
    workloads.cpuprofile: 25,
    workloads.speedscope: 25,
    workloads.trace_event: 75,
}
JSON_WRITERS = workloads.cpuprofile, workloads.speedscope, workloads.trace_event

Comparisons = Iterator[tuple[str, dict[str, Pipeline]]]


@dataclass
class Bench:
    program: Path
    folder: Path
    scale: float

    def workload(self, writer: Writer, size: float) -> Path:
        return workloads.workload(self.folder, writer, int(size * self.scale))

    def draw(self, *arguments: str | Path, to: str = "pdf") -> Command:
        return [self.program, *arguments, "--to", to]


def describe(path: Path) -> str:
    return f"{path.name.split('-')[0].replace('_', '-')}, {path.stat().st_size / 1e6:,.1f} MB"


def find_peer(name: str) -> Command | None:
    """Debian's copy of flamegraph.pl need not be executable."""
    path = shutil.which(name, os.F_OK, PEER_PATH)
    return None if not path else ["perl", path] if name.endswith(".pl") else [path]


def peer_cases(path: Path, needs_folding: bool) -> dict[str, Pipeline]:
    cases: dict[str, Pipeline] = {}
    for folder, drawer in (
        ("stackcollapse-perf.pl", "flamegraph.pl"),
        ("inferno-collapse-perf", "inferno-flamegraph"),
    ):
        found = [find_peer(name) for name in ([folder, drawer] if needs_folding else [drawer])]
        stages = [stage for stage in found if stage]
        if len(stages) < len(found):
            continue
        stages[0].append(path)
        cases[f"{drawer} to SVG"] = stages
        if converter := find_peer("rsvg-convert"):
            cases[f"{drawer}, rsvg-convert to PDF"] = [*stages, [*converter, "-u", "-f", "pdf"]]
    return cases


def inputs(bench: Bench) -> Comparisons:
    for writer, megabytes in MEGABYTES.items():
        path = bench.workload(writer, megabytes * 1e6)
        yield describe(path), {
            "wc -l": [["wc", "-l", path]],
            "to PDF": [bench.draw(path)],
            "to PDF, from a pipe": [["cat", path], bench.draw()],
            "to PDF, one job": [bench.draw(path, "--jobs", "1")],
        }


def peers(bench: Bench) -> Comparisons:
    writers = workloads.perf_script, workloads.folded
    large = [bench.workload(writer, MEGABYTES[writer] * 1e6) for writer in writers]
    small = workloads.workload(bench.folder, workloads.folded, 200_000)
    for path in (*large, small):
        yield f"{describe(path)}, against peers", {
            "wc -l": [["wc", "-l", path]],
            "flamepress to SVG": [bench.draw(path, to="svg")],
            "flamepress to PDF": [bench.draw(path)],
            **peer_cases(path, needs_folding=path == large[0]),
        }


def json(bench: Bench) -> Comparisons:
    load = "import json, sys; json.load(open(sys.argv[1]))"
    for writer in JSON_WRITERS:
        path = bench.workload(writer, MEGABYTES[writer] * 1e6)
        yield f"{describe(path)}, against Python", {
            "json.load": [[sys.executable, "-c", load, path]],
            "flamepress to PDF": [bench.draw(path)],
        }


def values(bench: Bench) -> Comparisons:
    path = bench.workload(workloads.values, 20e6)
    percentiles: Command = [bench.program, "table", "--percentiles", "50,99,99.9", path]
    yield f"{20e6 * bench.scale:,.0f} {describe(path)}", {
        "wc -l": [["wc", "-l", path]],
        "table --percentiles": [percentiles],
        "table --percentiles, one job": [[*percentiles, "--jobs", "1"]],
    }


def runs(bench: Bench) -> Comparisons:
    return native.run_comparisons(bench.program, bench.folder)


def perf_data(bench: Bench) -> Comparisons:
    return native.comparisons(bench.program, bench.folder, bench.scale)


def switches(bench: Bench) -> Comparisons:
    return native.switch_comparisons(bench.program, bench.folder, bench.scale)


def small(bench: Bench) -> Comparisons:
    line = bench.folder / "one-line"
    line.write_text("main;work 1\n")
    report = EXAMPLES / "before.perf-report.txt"
    cases: dict[str, Pipeline] = {"--version": [[bench.program, "--version"]]}
    cases["one line to PDF"] = [bench.draw(line)]
    for chart in CHARTS:
        for to in ("pdf",) if chart == "report" else ("pdf", "svg", "png"):
            cases[f"{chart} to {to.upper()}"] = [bench.draw(chart, report, to=to)]
    yield f"examples/{report.name}, {report.stat().st_size / 1e3:.0f} kB", cases


def charts(bench: Bench) -> Comparisons:
    path = bench.workload(workloads.folded_paths, 1e6)
    cases: dict[str, Pipeline] = {"info (reading alone)": [[bench.program, "info", path]]}
    cases |= {f"{chart} to PDF": [bench.draw(chart, path)] for chart in CHARTS}
    cases |= {f"flame to {to.upper()}": [bench.draw(path, to=to)] for to in ("svg", "png")}
    cases |= {command: [[bench.program, command, path]] for command in ("fold", "table")}
    cases["check"] = [[bench.program, "check", "--baseline", path, path]]
    yield f"{1e6 * bench.scale:,.0f} call paths", cases
    timed = bench.workload(workloads.perf_script, MEGABYTES[workloads.perf_script] * 1e6)
    yield f"times of {describe(timed)}", {
        "flame": [bench.draw("flame", timed)],
        "timeline": [bench.draw("timeline", timed)],
        "flame --sort time": [bench.draw("flame", timed, "--sort", "time")],
    }


def reader_growth(bench: Bench) -> Comparisons:
    """Records are repeated through a pipe. A report has none to repeat, so it is made larger."""
    repeated = workloads.perf_script, workloads.ftrace, workloads.ftrace_graph, workloads.table
    for writer in repeated:
        path = bench.workload(writer, MEGABYTES[writer] * 1e6)
        after_header = f"+{len(next(writer(0))) + 1}"
        repeat = 'cat "$1"; for _ in $(seq 2 "$3"); do tail -c "$2" "$1"; done'
        yield f"growth of {describe(path)}, from a pipe", {
            name: [["sh", "-c", repeat, "sh", path, after_header, times], bench.draw()]
            for name, times in (("once", "1"), ("ten times", "10"))
        }
    reports = [bench.workload(workloads.perf_report, size) for size in (25e6, 250e6)]
    yield "growth of perf-report, from a pipe", {
        describe(path): [["cat", path], bench.draw()] for path in reports
    }
    for writer in (*JSON_WRITERS, workloads.pprof, workloads.bpftrace):
        paths = [bench.workload(writer, MEGABYTES[writer] * factor) for factor in (2e5, 2e6)]
        yield "growth", {describe(path): [bench.draw(path)] for path in paths}
    counts = dict.fromkeys(path_workloads.WRITERS, 3e4) | {workloads.values: 2e6}
    for writer, count in (counts | dict.fromkeys(record_workloads.WRITERS, 1e5)).items():
        paths = [bench.workload(writer, count * factor) for factor in (1, 10)]
        yield "growth", {describe(path): [bench.draw(path)] for path in paths}
    paths = [saved(bench, bench.workload(workloads.folded_paths, n)) for n in (1e5, 1e6)]
    yield "growth", {describe(path): [bench.draw(path)] for path in paths}


def saved(bench: Bench, recording: Path) -> Path:
    path = recording.with_name(f"saved-{recording.name}.pprof")
    subprocess.run([bench.program, "save", recording, "-o", path], check=True)
    return path


def suite(bench: Bench, side: str, benchmarks: int) -> Path:
    """Five runs of each. After the change, every tenth benchmark spends more in one function."""
    folder = bench.folder / f"suite-{benchmarks}" / side
    stacks = workloads.workload(bench.folder, workloads.folded_paths, 1000).read_text()
    for number in range(benchmarks):
        (folder / f"route{number}").mkdir(parents=True, exist_ok=True)
        weight = 20_000 if side == "after" and number % 10 == 0 else 5000
        for run in range(5):
            (folder / f"route{number}" / str(run)).write_text(f"{stacks}tick {weight + run}\n")
    return folder


def chart_growth(bench: Bench) -> Comparisons:
    trees = {n * bench.scale: bench.workload(workloads.folded_paths, n) for n in (1e5, 1e6)}
    for chart in CHARTS:
        yield f"growth of {chart}", {
            f"{count:,.0f} call paths": [bench.draw(chart, path)] for count, path in trees.items()
        }
    timed = [bench.workload(workloads.perf_script, size) for size in (50e6, 500e6)]
    for command in ("timeline", "flame --sort time"):
        yield f"growth of {command}", {
            describe(path): [bench.draw(*command.split(), path)] for path in timed
        }
    for command, writer in (
        ("distribution", record_workloads.latency_table),
        ("distribution", record_workloads.switches),
        ("timeline", record_workloads.latency_table),
        ("timeline", record_workloads.switches),
        ("report", record_workloads.switches),
        ("curve", record_workloads.sweep_table),
    ):
        paths = [bench.workload(writer, count) for count in (1e5, 1e6)]
        yield f"growth of {command}", {
            describe(path): [bench.draw(command, path)] for path in paths
        }
    few = max(round(50 * bench.scale), 2)
    suites = {n: (suite(bench, "before", n), suite(bench, "after", n)) for n in (few, 10 * few)}
    for command in ("check --threshold 1000", "report --to pdf"):
        yield f"growth of {command.split()[0]}, for a suite", {
            f"{count:,} benchmarks": [[bench.program, *command.split(), "--baseline", *sides]]
            for count, sides in suites.items()
        }


def growth(bench: Bench) -> Comparisons:
    yield from reader_growth(bench)
    yield from chart_growth(bench)


PARTS: dict[str, Callable[[Bench], Comparisons]] = {
    part.__name__.replace("_", "-"): part
    for part in (small, inputs, charts, peers, json, values, perf_data, runs, switches, growth)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="workloads are kept beside it")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; default: all but growth")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the large sizes")
    parser.add_argument("--seconds", type=float, default=1.5, help="how long to repeat each case")
    parser.add_argument("--cpu", action="store_true", help="measure CPU time, on a busy machine")
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    bench = Bench(options.program.resolve(), options.program.parent / "workloads", options.scale)
    bench.folder.mkdir(exist_ok=True)
    clock = cpu_clock if options.cpu else time.perf_counter
    print("Best time, its ratio to the first row, and peak memory.")
    for name in options.parts or [name for name in PARTS if name != "growth"]:
        for title, cases in PARTS[name](bench):
            print_comparison(title, cases, options.seconds, clock)


if __name__ == "__main__":
    main()
