"""What the programs read: a row of numbers for each item. test/random/prelude.zig has the same sizes and layout."""

import math
import random
from functools import cache

import numpy as np

GROUPS = 6
ITEMS = 64
RESULT_BYTES = 128
"""Of each item, if a program uses all the groups."""

COUNTS = {"u8": 64, "u16": 32, "u32": 32, "u64": 16, "f16": 8, "f32": 8, "f64": 8}
"""A row has an array of each type."""

FLOAT_EXPONENTS = {16: (-24, 16), 32: (-8, 66), 64: (-8, 66)}
"""The bounds of the finite floats other than zero. Only `f16` has subnormal ones."""

FLOAT_CONSTANTS = (0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 2.0, -2.5, 3.0, 3.5, -4.0, 10.0, -100.0, 255.0)
"""Programs use these too, so that comparisons with them go each way."""


def edge_integer(chance: random.Random, bits: int) -> int:
    """Mostly a number at which some narrower type, or this one, wraps or changes its sign."""
    width = chance.choice([*(each for each in (8, 16, 24, 32, bits) if each <= bits), chance.randint(1, bits)])
    sign = 1 << (width - 1)
    edges = [0, 1, -1, -1, sign, -sign, sign - 1, 2 * sign - 1 - chance.randrange(4), chance.randint(-4, 16)]
    others = [chance.getrandbits(width), chance.getrandbits(bits), chance.getrandbits(bits)]
    return chance.choice(edges if chance.random() < 0.55 else others) % (1 << bits)


def edge_float(chance: random.Random, bits: int) -> float:
    least, most = FLOAT_EXPONENTS[bits]
    sign = chance.choice([1, -1])
    power = sign * 2.0 ** chance.choice([each for each in (7, 8, 11, 15, 16, 24, 31, 32, 63, 64) if each < most])
    return chance.choice(
        [
            chance.choice([0.0, -0.0, math.inf, -math.inf, math.nan]),
            chance.choice(FLOAT_CONSTANTS),
            chance.randint(-20, 20) / 4,
            power + chance.choice([-1, -0.5, 0, 0.5, 1]),
            sign * 2 ** chance.uniform(-4, 8),
            sign * 2 ** chance.uniform(least, most - 1),
        ]
    )


@cache
def rows() -> np.ndarray:
    chance = random.Random(0)
    fields = [(f"{name}s", f"{name[0]}{int(name[1:]) // 8}", count) for name, count in COUNTS.items()]
    table = np.zeros(GROUPS * ITEMS, fields)
    for name, count in COUNTS.items():
        draw = edge_integer if name[0] == "u" else edge_float
        table[f"{name}s"] = [[draw(chance, int(name[1:])) for _ in range(count)] for _ in range(len(table))]
    return table


@cache
def noise() -> np.ndarray:
    """What a program's results hold before it runs: a row of bytes for each item."""
    return np.frombuffer(random.Random(0).randbytes(GROUPS * ITEMS * RESULT_BYTES), np.uint8).reshape(-1, RESULT_BYTES)
