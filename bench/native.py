"""The benchmark's part on perf.data: flamepress beside `perf script`, and a very long recording."""

from collections.abc import Iterator
from pathlib import Path

from native_recordings import DWARF, SUBJECTS, lengthen, record
from timing import Pipeline

CPU_SECONDS = 3
LONG_BYTES = 2e9
# Two processes at once, so that the records have to be put in order.
TWICE = """sh -c '"$P" "$T" & "$P" "$T"; wait'"""
RECORD_OPTIONS = {"C++": "-g -F 30000 -m 1024", "C++, DWARF": f"{DWARF} -F 3000"}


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
        }
        longer = lengthen(recording, int(LONG_BYTES * scale))
        yield f"the same records repeated, {longer.stat().st_size / 1e6:,.0f} MB", {
            "wc -l": [["wc", "-l", longer]],
            "to PDF": [[program, longer, "--to", "pdf"]],
            "to PDF, one job": [[program, longer, "--to", "pdf", "--jobs", "1"]],
            "timeline to PDF": [[program, "timeline", longer, "--to", "pdf"]],
        }
