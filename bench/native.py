"""The benchmark's part on perf.data: flamepress beside `perf script` and samply, a very long
recording, a folder of runs, and many switches."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from native_recordings import DWARF, SUBJECTS, Subject, lengthen, may_record, record
from timing import Pipeline

CPU_SECONDS = 3
LONG_BYTES = 2e9
# Two processes at once, so that the records have to be put in order.
TWICE = """sh -c '"$P" "$T" & "$P" "$T"; wait'"""
SWITCHES = 1_000_000
PING_PONG = Subject(
    'cc -O1 -g -fno-omit-frame-pointer "$S/ping_pong.c" -o "$P"',
    "-g -m 2048 -e sched:sched_switch -e sched:sched_waking/call-graph=no/ --switch-events",
    'taskset -c 0 "$P" "$T"',
)
COPIED_SWITCHES = 40_000
# As `flamepress record` does it.
COMPRESSED = (
    "-z --buildid-mmap --call-graph dwarf,16384 -m 4096 -e sched:sched_switch "
    "-e sched:sched_waking/call-graph=no/ --switch-events"
)
RUNS = 20
RUN_SECONDS = 0.3
RECORD_OPTIONS = {"C++": "-g -F 30000 -m 1024", "C++, DWARF": f"{DWARF} -F 3000"}


def samply_case(recording: Path) -> dict[str, Pipeline]:
    """It writes a profile, which still has no names and is not drawn."""
    output = recording.with_suffix(".samply.json")
    command = ["samply", "import", "--save-only", "-o", output, recording]
    quietly = ["sh", "-c", 'exec "$@" 2>/dev/null', "sh", *command]
    return {"samply import": [quietly]} if shutil.which("samply") else {}


def comparisons(
    program: Path, folder: Path, scale: float
) -> Iterator[tuple[str, dict[str, Pipeline]]]:
    """Titles and cases for timing.print_comparison(). Recordings are kept in `folder`."""
    for name, options in RECORD_OPTIONS.items():
        subject = SUBJECTS[name]._replace(record_options=options, run=TWICE)
        if not subject.is_possible():
            print(f"\nperf.data of {name}: left out, since perf or a compiler is not installed")
            continue
        recording = record(folder, f"{name} twice", subject, CPU_SECONDS * scale)
        yield f"perf.data of {name}, {recording.stat().st_size / 1e6:,.0f} MB", {
            "to PDF": [[program, recording, "--to", "pdf"]],
            "to PDF, one job": [[program, recording, "--to", "pdf", "--jobs", "1"]],
            "to PDF, with lines": [[program, recording, "--to", "pdf", "--lines"]],
            "perf script alone": [["perf", "script", "-i", recording]],
            **samply_case(recording),
        }
        longer = lengthen(recording, int(LONG_BYTES * scale))
        yield f"the same records repeated, {longer.stat().st_size / 1e6:,.0f} MB", {
            "wc -l": [["wc", "-l", longer]],
            "to PDF": [[program, longer, "--to", "pdf"]],
            "to PDF, one job": [[program, longer, "--to", "pdf", "--jobs", "1"]],
            "timeline to PDF": [[program, "timeline", longer, "--to", "pdf"]],
        }


def run_comparisons(program: Path, folder: Path) -> Iterator[tuple[str, dict[str, Pipeline]]]:
    subject = SUBJECTS["C++, DWARF"]
    if not subject.is_possible():
        print("\nruns: left out, since perf or a compiler is not installed")
        return
    one = record(folder, "run", subject, RUN_SECONDS)
    runs = folder / "runs"
    runs.mkdir(exist_ok=True)
    for number in range(RUNS):
        shutil.copy(one, runs / f"{number}.data")
    yield f"a folder of perf.data with DWARF, {one.stat().st_size / 1e6:,.0f} MB each", {
        "one run to PDF": [[program, one, "--to", "pdf"]],
        f"{RUNS} runs to PDF": [[program, runs, "--to", "pdf"]],
        f"{RUNS} runs to PDF, one job": [[program, runs, "--to", "pdf", "--jobs", "1"]],
        f"{RUNS} runs against {RUNS}": [[program, "--baseline", runs, runs, "--to", "pdf"]],
    }


def switch_comparisons(
    program: Path, folder: Path, scale: float
) -> Iterator[tuple[str, dict[str, Pipeline]]]:
    """Memory less that of the short recording, over the switches, is what each of them takes."""
    if not PING_PONG.is_possible() or not may_record("sched:sched_switch"):
        print("\nswitches: left out, since perf or a compiler is missing, or perf may not trace")
        return
    count = int(SWITCHES * scale)
    many, few = (record(folder, "ping pong", PING_PONG, n // 2) for n in (count, count // 100))
    yield f"perf.data of {count:,} switches, {many.stat().st_size / 1e6:,.0f} MB", {
        "to PDF": [[program, many, "--quiet", "--to", "pdf"]],
        "to PDF, one job": [[program, many, "--quiet", "--to", "pdf", "--jobs", "1"]],
        "to PDF, a hundredth of the switches": [[program, few, "--quiet", "--to", "pdf"]],
        "timeline to PDF": [[program, "timeline", many, "--quiet", "--to", "pdf"]],
        "perf script alone": [["perf", "script", "-i", many]],
    }
    count = int(COPIED_SWITCHES * scale)
    copied = record(folder, "ping pong z", PING_PONG._replace(record_options=COMPRESSED), count // 2)
    yield f"{count:,} switches with copies of stacks, compressed", {
        "to PDF": [[program, copied, "--quiet", "--to", "pdf"]],
        "to PDF, one job": [[program, copied, "--quiet", "--to", "pdf", "--jobs", "1"]],
        "perf script --no-inline": [["perf", "script", "--no-inline", "-i", copied]],
    }
