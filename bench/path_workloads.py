"""Inputs in the formats that are seldom large. Each writer takes a number of call paths."""

import gzip
import json
import marshal
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from stacks import Function, make_stacks, weight_of
from workloads import Node, Writer, numbered

JFR_CHUNK = Path(__file__).resolve().parent.parent / "tests/fixtures/jfr/bakery.jfr.gz"


def call_tree(paths: int, is_reversed: bool = False) -> Node:
    root = Node()
    for rank, stack in enumerate(make_stacks(paths)):
        root.add(stack[::-1] if is_reversed else stack, weight_of(rank))
    return root


def walk(root: Node) -> Iterator[tuple[int, Function, Node]]:
    """Each node under the root with its depth, callers first."""
    pending = [(0, *child) for child in root.children.items()]
    while pending:
        depth, function, node = pending.pop()
        yield depth, function, node
        pending.extend((depth + 1, *child) for child in node.children.items())


class CallGraph:
    """Functions are drawn at random, so nearly all of them lie in one cycle."""

    def __init__(self, paths: int) -> None:
        self.own: Counter[str] = Counter()
        self.total: Counter[str] = Counter()
        self.callees: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.callers: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for rank, stack in enumerate(make_stacks(paths)):
            names = list(dict.fromkeys(function.name for function in stack))
            self.own[names[-1]] += weight_of(rank)
            self.total.update(dict.fromkeys(names, weight_of(rank)))
            for caller, callee in zip(names, names[1:]):
                self.callees[caller][callee] += weight_of(rank)
                self.callers[callee][caller] += weight_of(rank)


def callgrind(paths: int) -> Iterator[bytes]:
    graph = CallGraph(paths)
    yield b"# callgrind format\nevents: Ir\nfl=depot.cc\n"
    for name in graph.total:
        calls = (f"cfn={to}\ncalls=1 1\n2 {cost}\n" for to, cost in graph.callees[name].items())
        yield f"fn={name}\n1 {graph.own[name]}\n{''.join(calls)}\n".encode()


def pstats(paths: int) -> Iterator[bytes]:
    graph = CallGraph(paths)
    stats = {}
    for name, total in graph.total.items():
        calls = graph.callers[name]
        callers = {("depot.py", 1, by): (1, 1, 0.0, cost / 1e3) for by, cost in calls.items()}
        count = max(len(calls), 1)
        stats["depot.py", 1, name] = count, count, graph.own[name] / 1e3, total / 1e3, callers
    yield marshal.dumps(stats)


def gprof(paths: int) -> Iterator[bytes]:
    graph = CallGraph(paths)
    index = {name: number for number, name in enumerate(graph.total, 1)}

    def lines(calls: Counter[str]) -> str:
        return "".join(
            f"{0:20.2f}{cost / 100:8.2f}       1/1           {name} [{index[name]}]\n"
            for name, cost in calls.items()
        )

    yield b"\t\t\tCall graph\n\nindex % time    self  children    called     name\n"
    whole = sum(graph.own.values())
    for name, total in graph.total.items():
        own = graph.own[name]
        figures = f"{100 * total / whole:6.1f}{own / 100:8.2f}{(total - own) / 100:8.2f}"
        row = f"[{index[name]}] {figures}       1         {name} [{index[name]}]\n"
        yield f"{lines(graph.callers[name])}{row}{lines(graph.callees[name])}{'-' * 47}\n".encode()


def massif(paths: int) -> Iterator[bytes]:
    root = call_tree(paths // 4, is_reversed=True)
    yield (
        f"desc: (none)\ncmd: depot\ntime_unit: i\nsnapshot=0\ntime=0\nmem_heap_B={root.total}\n"
        "mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\n"
        f"n{len(root.children)}: {root.total} (heap allocation functions) malloc/new/new[]\n"
    ).encode()
    for depth, function, node in walk(root):
        place = f"0x{function.address:X}: {function.name} (depot.cc:1)"
        yield f"{' ' * depth} n{len(node.children)}: {node.total} {place}\n".encode()


def macos_sample(paths: int) -> Iterator[bytes]:
    root = call_tree(paths)
    yield b"Analysis of sampling depot (pid 700) every 1 millisecond\n\nCall graph:\n"
    yield f"    {root.total} Thread_700\n".encode()
    for depth, function, node in walk(root):
        place = f"{function.name}  (in depot) + 4  [0x{function.address:x}]"
        yield f"      {'  ' * depth}{node.total} {place}\n".encode()
    yield b"\nTotal number in stack (recursive counted multiple, when >=5):\n"


def stack_dump(paths: int) -> Iterator[bytes]:
    for thread, stack in enumerate(make_stacks(paths), 1):
        frames = "".join(
            f"#{depth:<2} 0x{function.address:016x} in {function.name} () at depot.cc:1\n"
            for depth, function in enumerate(stack[::-1])
        )
        yield f'\nThread {thread} (Thread 0x7f00 (LWP {thread}) "depot"):\n{frames}'.encode()


def flame_html(paths: int) -> Iterator[bytes]:
    root = call_tree(paths)
    yield b"<html>\n<canvas id='canvas'></canvas>\n<script>\nconst levels = Array(70);\n"
    yield f"f(0,0,{root.total},3,'all')\n".encode()
    lefts = {0: 0}
    for depth, function, node in walk(root):
        lefts[depth + 1] = lefts[depth]
        yield f"f({depth + 1},{lefts[depth]},{node.total},3,'{function.name}')\n".encode()
        lefts[depth] += node.total
    yield b"</script>\n"


def heapprofile(paths: int) -> Iterator[bytes]:
    def listed(name: str, node: Node) -> dict[str, object]:
        return {
            "callFrame": {"functionName": name, "url": "depot.js", "lineNumber": 1},
            "selfSize": node.own,
            "children": [listed(function.name, child) for function, child in node.children.items()],
        }

    yield json.dumps({"head": listed("(root)", call_tree(paths)), "samples": []}).encode()


def dhat(paths: int) -> Iterator[bytes]:
    stacks = make_stacks(paths)
    numbers = numbered(stacks)
    sites = [
        {"tb": weight_of(rank), "tbk": 1, "fs": [numbers[function] for function in stack[::-1]]}
        for rank, stack in enumerate(stacks)
    ]
    frames = [f"0x{function.address:X}: {function.name} (depot.cc:1)" for function in numbers]
    yield json.dumps({"dhatFileVersion": 2, "pps": sites, "ftbl": frames}).encode()


def importtime(paths: int) -> Iterator[bytes]:
    for depth, function, node in reversed(list(walk(call_tree(paths)))):
        times = f"import time: {node.own:9} | {node.total:10} |"
        yield f"{times} {'  ' * depth}{function.name}\n".encode()


def ghc(paths: int) -> Iterator[bytes]:
    root = call_tree(paths)
    yield (
        f"Time and Allocation Profiling Report\n\ndepot\n\ntotal time = 1 secs ({root.total} ticks "
        "@ 1000 us)\ntotal alloc = 0 bytes\n\n"
        "COST CENTRE MODULE SRC no. entries %time %alloc %time %alloc ticks bytes\n"
    ).encode()
    for depth, function, node in walk(root):
        centre = f"f{function.address:x} Depot Depot.hs:1:1-9"
        yield f"{' ' * depth}{centre} 1 1 0.0 0.0 0.0 0.0 {node.own} 0\n".encode()


def instruments(paths: int) -> Iterator[bytes]:
    yield b"Weight\tSelf Weight\t\tSymbol Name\n"
    for depth, function, node in walk(call_tree(paths)):
        yield f"{node.total}.00 ms\t{node.own}.00 ms\t \t{' ' * depth}{function.name}\n".encode()


def jfr(paths: int) -> Iterator[bytes]:
    """A long recording is many chunks, so one is repeated and its paths stay the same."""
    yield gzip.decompress(JFR_CHUNK.read_bytes()) * (paths // 300)


def go_benchmark(paths: int) -> Iterator[bytes]:
    """A line for each, in ten runs of each benchmark."""
    for line in range(paths):
        yield f"BenchmarkRoute{line // 10}-2 \t 1000\t {900 + line % 97} ns/op\n".encode()


WRITERS: tuple[Writer, ...] = (
    callgrind,
    pstats,
    gprof,
    massif,
    macos_sample,
    stack_dump,
    flame_html,
    heapprofile,
    dhat,
    importtime,
    ghc,
    instruments,
    jfr,
    go_benchmark,
)
