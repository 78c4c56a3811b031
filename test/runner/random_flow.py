"""Makes a kernel of random control flow from a seed.

Items part ways by their own data, in branches, loops with early exits, and labelled switches whose
jumps make irreducible loops. Where they must have met again, they exchange values through shared
memory and wave operations. No result depends on the size of a wave.
"""

import random

GROUP_SIZE = 32

PRELUDE = f"""\
const gpu = @import("gpu");

var board: [{GROUP_SIZE}]u32 addrspace(.shared) = undefined;
var total: u32 addrspace(.shared) = undefined;

fn mix(x: u32, salt: u32) u32 {{
    const product = (x ^ salt) *% 0x9e3779b1;
    return product ^ product >> 15;
}}

fn exchange(x: u32, distance: u32) u32 {{
    board[@workItemId(0)] = x;
    gpu.barrier();
    const other = board[(@workItemId(0) + distance) % board.len];
    gpu.barrier();
    return x +% other;
}}

/// A wave that has not met again loses the values of some lanes. Its operations come before any barrier.
fn sum(x: u32) u32 {{
    const of_wave = gpu.waveReduce(.Add, x) +% @popCount(gpu.ballot(x & 1 == 0)) +% gpu.shuffleXor(x, 1);
    if (@workItemId(0) == 0) total = 0;
    gpu.barrier();
    const neighbour = gpu.shuffleXor(x, 1);
    if (gpu.laneId() == 0) _ = @atomicRmw(u32, &total, .Add, of_wave -% neighbour, .monotonic);
    gpu.barrier();
    const result = total;
    gpu.barrier();
    return x ^ result;
}}
"""


class Writer:
    """`x` is an item's own value, and `u` one that the whole group agrees on."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.labels = 0

    def label(self) -> str:
        self.labels += 1
        return f"l{self.labels}"

    def salt(self) -> int:
        return self.random.getrandbits(32)

    def condition(self, value: str) -> str:
        return f"mix({value}, {self.salt()}) % {self.random.randint(2, 4)} == 0"

    def body(self, depth: int, exits: list[str], value: str) -> str:
        """Branches on `value`. `exits` are the jumps that leave no code that the whole group must run."""
        return "\n".join(self.statement(depth, exits, value) for _ in range(self.random.randint(1, 3)))

    def statement(self, depth: int, exits: list[str], value: str) -> str:
        if value == "u" and self.random.random() < 0.6:
            join = self.random.choice(["x = sum(x);", f"x = exchange(x, {self.random.randint(1, 31)});"])
            return f"{self.statement(self.random.randint(1, 3), [], 'x')}\n{join}"
        step = f"{value} = mix({value}, {self.salt()});"
        if depth == 0 or self.random.random() < 0.2:
            return f"{step}\nif ({self.condition(value)}) {self.random.choice(exits)};" if exits else step
        shape = self.random.choice([self.branch, self.block, self.loop, self.machine])
        return f"{step}\n{shape(depth - 1, exits, value)}"

    def branch(self, depth: int, exits: list[str], value: str) -> str:
        taken, other = self.body(depth, exits, value), self.body(depth, exits, value)
        return f"if ({self.condition(value)}) {{\n{taken}\n}} else {{\n{other}\n}}"

    def block(self, depth: int, exits: list[str], value: str) -> str:
        name = self.label()
        first, second = (self.body(depth, [*exits, f"break :{name}"], value) for _ in range(2))
        return f"{name}: {{\n{first}\nif ({self.condition(value)}) break :{name};\n{second}\n}}"

    def loop(self, depth: int, exits: list[str], value: str) -> str:
        name = self.label()
        body = self.body(depth, [*exits, f"break :{name}", f"continue :{name}"], value)
        return f"{name}: for (0..{value} % 4) |_| {{\n{body}\nif ({self.condition(value)}) break :{name};\n}}"

    def machine(self, depth: int, exits: list[str], value: str) -> str:
        """Any state can be the first, so a cycle among them has several entries."""
        name = self.label()
        states = "\n".join(
            f"{state} => {{\n{self.body(depth, [*exits, f'break :{name}'], value)}\n{name}_fuel -|= 1;\n"
            f"if ({name}_fuel != 0) continue :{name} {self.random.choice([0, 1, 2, f'{value} % 3'])};\n}},"
            for state in ("0", "1", "else")
        )
        return f"var {name}_fuel: u32 = 1 + {value} % 4;\n{name}: switch ({value} % 3) {{\n{states}\n}}"


def random_kernel(seed: int) -> str:
    writer = Writer(seed)
    body = "\n".join(writer.body(2, [], "u") for _ in range(2))
    return f"""{PRELUDE}
export fn probe(in: [*]const u32, out: [*]u32) callconv(.kernel) void {{
var x = in[gpu.globalId(0)];
var u = in[@workGroupId(0)];
u = mix(u, 1);
{body}
x = sum(x);
out[gpu.globalId(0)] = x ^ u;
}}
"""
