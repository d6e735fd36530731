"""Seeded call stacks of a made-up service, for the benchmark's workloads."""

import itertools
import random
from typing import NamedTuple

VERBS = "apply build claim drain emit fold gather load match open plan route seal trace".split()
NOUNS = "arena batch cursor digest extent frame graph lease packet quota range shard".split()
KERNEL = "[kernel.kallsyms]"


class Function(NamedTuple):
    name: str
    module: str
    address: int


Stack = tuple[Function, ...]
"""The outermost frame comes first."""


def make_function(rng: random.Random, number: int) -> Function:
    """One in five is the kernel's, and two in five have the long names of C++."""
    verb, noun, other = rng.choice(VERBS), rng.choice(NOUNS), rng.choice(NOUNS)
    if number % 5 == 0:
        return Function(f"__{noun}_{verb}_{number}", KERNEL, 0xFFFFFFFF81000000 + 512 * number)
    if number % 5 <= 2:
        holder = f"depot::{noun.title()}<std::vector<depot::{other.title()}{number}> >"
        return Function(f"{holder}::{verb}", "/usr/lib/libdepot.so.2", 0x20000 + 512 * number)
    return Function(f"{verb}_{noun}_{other}_{number}", "/usr/bin/depot", 0x1000 + 512 * number)


def make_stacks(paths: int) -> list[Stack]:
    """Distinct stacks with about this many call paths. Each branches off an earlier one."""
    rng = random.Random(paths)
    functions = [make_function(rng, number) for number in range(min(paths // 3 + 9, 30_000))]
    stacks = {tuple(functions[1:9]): None}
    trunks = list(stacks)
    while paths > 0:
        trunk = trunks[int(len(trunks) * rng.random() ** 2)]
        kept = min(int(len(trunk) * rng.random() ** 0.25) + 1, 60)
        branch = rng.choices(functions, k=rng.randint(1, 7))
        stack = trunk[:kept] + tuple(branch)
        if stack not in stacks:
            stacks[stack] = None
            trunks.append(stack)
            paths -= len(branch)
    return trunks


def weight_of(rank: int) -> int:
    """A few stacks are hot, and most are not."""
    return 1 + 20_000 // (rank + 5)


def cumulative_weights(count: int) -> list[int]:
    return list(itertools.accumulate(map(weight_of, range(count))))
