"""Inputs of a chosen size in each format. The same size always gives the same bytes."""

import gzip
import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from stacks import KERNEL, NOUNS, VERBS, Function, Stack, cumulative_weights, make_stacks, weight_of

Writer = Callable[[int], Iterator[bytes]]
"""Yields about that many bytes. Where records can repeat, the first piece is the header."""


def sampled(header: str, records: list[str], size: int) -> Iterator[bytes]:
    """Records drawn by weight, with the time in the place of `@`."""
    rng = random.Random(1)
    weights = cumulative_weights(len(records))
    yield header.encode()
    micros = 1_000_000_000
    while size > 0:
        drawn = rng.choices(records, cum_weights=weights, k=100)
        text = "".join(r.replace("@", f"{(micros + i) / 1e6:.6f}") for i, r in enumerate(drawn))
        micros += len(drawn)
        size -= len(text)
        yield text.encode()


def perf_script(size: int) -> Iterator[bytes]:
    def record(rank: int, stack: Stack) -> str:
        lines = (f"\t{f.address:16x} {f.name}+0x{rank % 99:x} ({f.module})\n" for f in stack[::-1])
        return f"depot {700 + rank % 8} [{rank % 4:03}] @:     250000 cycles: \n{''.join(lines)}\n"

    return sampled("", [record(*pair) for pair in enumerate(make_stacks(100_000))], size)


def ftrace(size: int) -> Iterator[bytes]:
    events = [f"{noun}_{verb}" for noun in NOUNS for verb in VERBS]
    records = [
        f"       depot-{700 + i % 8}     [{i % 4:03}] d..2.  @: {event}: id={i} bytes={i * 64}\n"
        for i, event in enumerate(events)
    ]
    return sampled("# tracer: nop\n#\n", records, size)


def ftrace_graph(size: int) -> Iterator[bytes]:
    def record(rank: int, stack: Stack) -> str:
        cpu = f" {rank % 4})"
        calls = [("  " * depth, f"{VERBS[f.address % 13]}_{f.address % 997}")
                 for depth, f in enumerate(stack)]
        entries = [f"{cpu}               |  {indent}{name}() {{\n" for indent, name in calls]
        exits = [f"{cpu}   {(i + 1) / 8:.3f} us    |  {indent}}}\n"
                 for i, (indent, _) in enumerate(calls[::-1])]
        return "".join(entries + exits)

    records = [record(*pair) for pair in enumerate(make_stacks(20_000))]
    return sampled("# tracer: function_graph\n#\n", records, size)


def table(size: int) -> Iterator[bytes]:
    rows = [f"{VERBS[i % 14]}_{NOUNS[i % 12]}_{i},{1 + i * 7 % 5000}\n" for i in range(20_000)]
    return sampled("Event,Count\n", rows, size)


def values(count: int) -> Iterator[bytes]:
    """Latencies, one on a line. The size is their number."""
    rng = random.Random(1)
    lines = [f"{rng.lognormvariate(9, 1):.0f}\n" for _ in range(100_000)]
    for start in range(0, count, len(lines)):
        yield "".join(lines[: count - start]).encode()


def folded_paths(paths: int) -> Iterator[bytes]:
    """Takes a number of call paths, not of bytes."""
    ranked = enumerate(make_stacks(paths))
    lines = sorted(f"{';'.join(f.name for f in stack)} {weight_of(i)}\n" for i, stack in ranked)
    return map(str.encode, lines)


def folded(size: int) -> Iterator[bytes]:
    return folded_paths(size // 165)


def bpftrace(size: int) -> Iterator[bytes]:
    for rank, stack in enumerate(make_stacks(size // 185)):
        frames = "".join(f"    {f.name}+{rank % 99}\n" for f in stack[::-1])
        yield f"@[\n{frames}]: {weight_of(rank)}\n".encode()


@dataclass
class Node:
    total: int = 0
    own: int = 0
    children: dict[Function, "Node"] = field(default_factory=dict)

    def add(self, stack: Stack, weight: int) -> "Node":
        node = self
        node.total += weight
        for function in stack:
            node = node.children.setdefault(function, Node())
            node.total += weight
        node.own += weight
        return node


def chain_lines(chains: Node, total: int) -> Iterator[str]:
    """A row's call chains as `perf report` draws them, with a percentage only at a fork."""
    pending = [("", chains, " " * 12)]
    while pending:
        text, node, margin = pending.pop()
        yield text
        branches = sorted(node.children.items(), key=lambda item: item[1].total)
        for i, (function, child) in enumerate(branches):
            if child.total < node.total:
                bar = "|" if i else " "
                share = f"--{100 * child.total / total:.2f}%--"
                text = f"{margin}|\n{margin}{bar}{share}{function.name}\n"
                pending.append((text, child, margin + bar + " " * 10))
            elif node is chains:
                pending.append((f"{margin}|\n{margin}---{function.name}\n", child, margin + "   "))
            else:
                pending.append((f"{margin}{function.name}\n", child, margin))


def perf_report(size: int) -> Iterator[bytes]:
    """The style of `perf report --no-children -g graph,0,caller`."""
    rows: dict[Function, Node] = {}
    for rank, stack in enumerate(make_stacks(size // 230)):
        rows.setdefault(stack[-1], Node()).add(stack, weight_of(rank))
    total = sum(row.total for row in rows.values())
    yield (
        f"# Samples: {total // 1000}K of event 'cycles'\n# Event count (approx.): {total}\n#\n"
        "# Overhead  Command  Shared Object      Symbol\n"
        "# ........  .......  .................  ......\n#\n"
    ).encode()
    for function, row in sorted(rows.items(), key=lambda item: -item[1].total):
        module, level = Path(function.module).name, "k" if function.module == KERNEL else "."
        line = f"{100 * row.total / total:9.2f}%  depot    {module:17}  [{level}] {function.name}\n"
        yield f"{line}{''.join(chain_lines(row, total))}\n".encode()


def numbered(stacks: list[Stack]) -> dict[Function, int]:
    functions = dict.fromkeys(function for stack in stacks for function in stack)
    return {function: number for number, function in enumerate(functions)}


def speedscope(size: int) -> Iterator[bytes]:
    stacks = make_stacks(size // 40)
    numbers = numbered(stacks)
    profile = {
        "type": "sampled",
        "name": "depot",
        "unit": "milliseconds",
        "samples": [[numbers[function] for function in stack] for stack in stacks],
        "weights": [weight_of(rank) for rank in range(len(stacks))],
    }
    frames = [{"name": function.name} for function in numbers]
    schema = "https://www.speedscope.app/file-format-schema.json"
    document = {"$schema": schema, "shared": {"frames": frames}, "profiles": [profile]}
    yield json.dumps(document).encode()


def cpuprofile(size: int) -> Iterator[bytes]:
    root = Node()
    leaves = [root.add(stack, 1) for stack in make_stacks(size // 200)]
    nodes = [("(root)", root)]
    for _, node in nodes:
        nodes.extend((function.name, child) for function, child in node.children.items())
    ids = {id(node): number for number, (_, node) in enumerate(nodes, 1)}
    weights = cumulative_weights(len(leaves))
    drawn = random.Random(1).choices(leaves, cum_weights=weights, k=size // 40)
    listed = [
        {
            "id": ids[id(node)],
            "callFrame": {"functionName": name, "url": "depot.js", "lineNumber": len(name)},
            "children": [ids[id(child)] for child in node.children.values()],
        }
        for name, node in nodes
    ]
    samples = {"samples": [ids[id(leaf)] for leaf in drawn], "timeDeltas": [1000] * len(drawn)}
    times = {"startTime": 0, "endTime": 1000 * (len(drawn) + 1)}
    yield json.dumps({"nodes": listed, **times, **samples}).encode()


def trace_event(size: int) -> Iterator[bytes]:
    """Each drawn stack is a run of nested calls, written as they end, on one of eight threads."""
    stacks = make_stacks(20_000)
    weights = cumulative_weights(len(stacks))
    rng = random.Random(1)
    yield b'{"traceEvents": [\n{"ph": "M", "name": "process_name", "args": {"name": "depot"}}'
    micros = 1_000_000_000
    while size > 0:
        [stack] = rng.choices(stacks, cum_weights=weights)
        thread = 700 + rng.randrange(8)
        text = "".join(
            f',\n{{"ph": "X", "cat": "work", "name": "{function.name}", "pid": 700, '
            f'"tid": {thread}, "ts": {micros + depth}, "dur": {2 * (len(stack) - depth)}.5}}'
            for depth, function in reversed(list(enumerate(stack)))
        )
        micros += 2 * len(stack) + 1
        size -= len(text)
        yield text.encode()
    yield b"\n]}\n"


def varint(number: int) -> bytes:
    shifts = range(0, max(number.bit_length(), 1), 7)
    return bytes(number >> shift & 127 | (128 if number >> shift > 127 else 0) for shift in shifts)


def protobuf(*fields: tuple[int, int | bytes]) -> bytes:
    return b"".join(
        varint(key << 3) + varint(value)
        if isinstance(value, int)
        else varint(key << 3 | 2) + varint(len(value)) + value
        for key, value in fields
    )


def pprof(size: int) -> Iterator[bytes]:
    stacks = make_stacks(size // 20)
    ids = {function: number + 1 for function, number in numbered(stacks).items()}
    packed = {function: varint(number) for function, number in ids.items()}
    yield protobuf((1, protobuf((1, 1), (2, 2))), (6, b""), (6, b"samples"), (6, b"count"))
    for function, number in ids.items():
        location = protobuf((1, number), (4, protobuf((1, number))))
        names = protobuf((1, number), (2, number + 2))
        yield protobuf((4, location), (5, names), (6, function.name.encode()))
    for rank, stack in enumerate(stacks):
        frames = b"".join(packed[function] for function in stack[::-1])
        yield protobuf((2, protobuf((1, frames), (2, varint(weight_of(rank))))))


def perf_script_gzip(size: int) -> Iterator[bytes]:
    yield gzip.compress(b"".join(perf_script(size)), compresslevel=6, mtime=0)


def workload(folder: Path, writer: Writer, size: int) -> Path:
    """Kept between runs, since making it takes far longer than drawing it."""
    path = folder / f"{writer.__name__}-{size}"
    sources = Path(writer.__code__.co_filename), Path(__file__).with_name("stacks.py")
    if not path.exists() or path.stat().st_mtime < max(s.stat().st_mtime for s in sources):
        with (folder / "partial").open("wb") as file:
            file.writelines(writer(size))
        (folder / "partial").rename(path)
    return path
