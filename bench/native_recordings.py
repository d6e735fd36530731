"""Builds the programs in programs/ and records them with perf. Recordings are kept in a folder."""

import shutil
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(__file__).resolve().parent / "programs"
FRAME_POINTERS = "-g -F 10000 -m 1024"
DWARF = "--call-graph dwarf -F 1500 -m 4096"


class Subject(NamedTuple):
    """The commands are for a shell. `$S` is programs/, `$P` the built program, `$T` how long."""

    build: str
    record_options: str
    run: str = '"$P" "$T"'

    def is_possible(self) -> bool:
        return all(map(shutil.which, ("perf", self.build.split()[0])))


SUBJECTS = {
    "C": Subject('cc -O2 -g -fno-omit-frame-pointer "$S/index.c" -o "$P"', FRAME_POINTERS),
    "C, DWARF": Subject('cc -O2 -g "$S/index.c" -o "$P"', DWARF),
    "C, stripped, DWARF": Subject('cc -O2 -s "$S/index.c" -o "$P"', DWARF),
    "C++": Subject('c++ -O2 -fno-omit-frame-pointer "$S/routes.cc" -o "$P"', FRAME_POINTERS),
    "C++, DWARF": Subject('c++ -O2 -g "$S/routes.cc" -o "$P"', DWARF),
    "Rust, DWARF": Subject('rustc -O -g "$S/words.rs" -o "$P"', DWARF),
    "Go": Subject('go build -o "$P" "$S/orders.go"', FRAME_POINTERS),
    "Node": Subject(
        "node --version",
        FRAME_POINTERS,
        """sh -c 'cd "${P%/*}" && node --perf-basic-prof "$S/pages.js" "$T"'""",
    ),
    "parallel build": Subject(
        "c++ --version",
        f"{FRAME_POINTERS} -z",
        """sh -c 'for i in 1 2; do c++ -O$i -c "$S/routes.cc" -o /dev/null & done; wait'""",
    ),
}


def may_record(event: str) -> bool:
    command = ["perf", "record", "-q", "-N", "-o", "/dev/null", "-e", event, "true"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def record(folder: Path, name: str, subject: Subject, seconds: float) -> Path:
    stem = "-".join(name.lower().replace("+", "x").replace(",", "").split())
    recording = folder / f"{stem}-{seconds:g}s.data"
    if not recording.exists():
        variables = [f"S={PROGRAMS}", f"P={recording.with_suffix('')}", f"T={seconds}"]
        perf = f'perf record -q -e cpu-clock {subject.record_options} -o "$P.part" --'
        script = f'{subject.build} && {perf} {subject.run} && mv "$P.part" "$P.data"'
        subprocess.run(
            ["env", *variables, "sh", "-c", script], check=True, stdout=subprocess.DEVNULL
        )
    return recording


def lengthen(recording: Path, size: int) -> Path:
    """A recording of about `size` bytes, in which the records of this one come again and again.

    Each time, the samples and the other records of the kernel are later by the first's duration.
    """
    longer = recording.with_name(f"{recording.stem}-to-{size}.data")
    if longer.exists():
        return longer
    whole = recording.read_bytes()
    start, length = struct.unpack_from("QQ", whole, 40)
    records = bytearray(whole[start : start + length])
    words = memoryview(records).cast("Q")
    times = [index for index in time_indexes(words) if words[index]]
    duration = max(words[index] for index in times) - min(words[index] for index in times) + 1
    repeats = max(size // length, 1)

    # The table after the records has an offset and a size for each bit that the header sets.
    features = bytearray(whole[start + length :])
    for number in range(int.from_bytes(whole[72:104], "little").bit_count()):
        [offset] = struct.unpack_from("Q", features, 16 * number)
        struct.pack_into("Q", features, 16 * number, offset + (repeats - 1) * length)
    with longer.with_suffix(".part").open("wb") as file:
        file.write(whole[:48] + struct.pack("Q", repeats * length) + whole[56:start])
        for _ in range(repeats):
            file.write(records)
            for index in times:
                words[index] += duration
        file.write(features)
    return longer.with_suffix(".part").rename(longer)


def time_indexes(words: memoryview) -> list[int]:
    """Where the times are, given one event whose samples start with address, thread and time."""
    sample, first_of_perf = 9, 64
    indexes = []
    at = 0
    while at < len(words):
        kind, count = words[at] & 0xFFFFFFFF, words[at] >> 51
        if kind < first_of_perf:
            indexes.append(at + 3 if kind == sample else at + count - 1)
        at += count
    return indexes
