"""What `emu` says of PTX that is malformed, not covered, or does what the ISA forbids."""

import random
import re
import runpy

from harness import ROOT, execute
from ptx_kernel import BODY_LINE, launch_words, write_kernel
from shell import Shell

SHARED = ".shared .align 16 .b8 cells[32];"
LOCAL = ".local .align 16 .b8 own[32];"
FUNCTION = ".func f(.param .b32 n) { ret; }"
INDIRECT = "shape: .callprototype _ (); call x, shape;"
MMA = "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {a, b}, {c}, {c}, {a, b};"
MUTATIONS = 100

# The last instruction of each is at fault.
FAULTS = {
    "st.u32 [out+256], 1;": "accessed byte 256 of '0', which has 256 bytes",
    "ld.global.u8 a, [out+-1];": "accessed byte -1 of '0', which has 256 bytes",
    "ld.v2.u32 {a, b}, [out+4];": "made a misaligned access: it needs a multiple of 8, but is at byte 4 of '0', ...",
    "mov.b64 x, 0x400000; st.u32 [x], 1;": "accessed the invalid address 0x400000",
    f"{SHARED} ld.shared.u32 a, [cells+32];": "accessed byte 32 of shared 'cells', which has 32 bytes",
    f"{SHARED} st.shared.u32 [cells+2], 1;": "made a misaligned access: it needs a multiple of 4, but is at byte 2 ...",
    f"{LOCAL} ld.local.u32 a, [own+32];": "accessed private memory outside its stack",
    f"{SHARED} cvta.shared.u64 x, cells; ld.shared.u32 a, [x];": (
        "gave a generic address where a shared one belongs; 'cvta.to.shared' converts it"
    ),
    f"{LOCAL} cvta.local.u64 x, own; ld.local.u32 a, [x];": (
        "gave a generic address where a local one belongs; 'cvta.to.local' converts it"
    ),
    f"{SHARED} cvta.shared.u64 x, cells; ld.global.u32 a, [x];": (
        "took an address of shared or local memory for a global one"
    ),
    f"{LOCAL} cvta.local.u64 x, own; atom.add.u32 a, [x], 1;": (
        "made an atomic update of its stack, which PTX does not allow"
    ),
    f"{SHARED} cp.async.ca.shared.global [cells], [out], 4, 8;": "asked 'cp.async' to read more bytes than it copies",
    f"{SHARED} cp.async.ca.shared.global [cells], [out+4], 8;": "made a misaligned access: ...",
    f"{SHARED} ldmatrix.sync.aligned.m8n8.x1.shared.b16 {{a}}, [cells+4];": "made a misaligned access: ...",
    MMA: "is at a matrix operation without all 32 items of its wave",
    "bar.warp.sync 2;": "is at a wave operation whose mask leaves it out",
    "bar.sync 16;": "named a barrier above 15, or a number of items that is no multiple of 32",
    "bar.sync 1, 64;": "is in a deadlock: fewer items come to its barrier than it counts on",
    "here: list: .branchtargets here; brx.idx 1, list;": "branched past the end of a list of targets",
    f"mov.b64 x, out; {INDIRECT}": "called an address at which there is no function",
    f"mov.b64 x, f; {INDIRECT}": "called a function that has other parameters",
    f"{SHARED} mbarrier.init.shared.b64 [cells], 1; mbarrier.arrive.shared.b64 _, [cells], 2;": (
        "arrived at an 'mbarrier' more often than it expects"
    ),
    "trap;": "trapped",
}
MALFORMED_BODIES = {
    "add.u32 a, b;": "too few operands, in 'add'",
    "not.b32 a, b, c;": "too many operands, in 'not'",
    "add.u32 a, b, x;": "expected a register of 32 bits, but 'x' has 64, in 'add'",
    "add.u32 a, b, v24;": "'v24' is not a register or a variable that is known here, in 'add'",
    "add.u32 a, b, [x];": "expected an operand of type '.u32', in 'add'",
    "add.u32 1, b, c;": "expected a declared register for the result, in 'add'",
    "mov.u32 a, b.x;": "'b' has no component 'x', in 'mov'",
    "lop3.b32 a, a, a, a, a;": "expected a constant, in 'lop3'",
    "cvt.s32.f32 a, b;": "a conversion to an integer needs '.rni', '.rzi', '.rmi' or '.rpi', in 'cvt'",
    "ld.v2.u32 {a}, [out];": "expected a list of 2, in 'ld'",
    "ld.u32 a, out;": "expected an address in brackets, in 'ld'",
    "ld.u32 a, [h];": "an address must have 32 or 64 bits, in 'ld'",
    "ld.param.u32 a, [address+8];": "the access lies outside 'address', which has 8 bytes, in 'ld'",
    f"{SHARED} ld.global.u32 a, [cells];": "'cells' is not in the global space, in 'ld'",
    "st.const.u32 [x], 1;": "constants cannot be written, in 'st'",
    "atom.local.add.u32 a, [x], 1;": "only global and shared memory have atomics, in 'atom'",
    "cp.async.ca.shared.global [a], [x], 5;": "a copy must have 4, 8 or 16 bytes, in 'cp'",
    "bra nowhere;": "there is no label 'nowhere', in 'bra'",
    "brx.idx a, b;": "expected the name of a '.branchtargets', in 'brx'",
    "here: here: ret;": "'here' is declared twice",
    "call (a);": "expected a function or a register to call",
    "call f, (x);": "the call does not match the declaration of 'f'",
    ".param .b8 huge[2000000];": "a parameter may have at most 1048576 bytes",
    "mov.b64 x, 0x10000000000000000;": "'0x10000000000000000' is not a number of up to 64 bits",
    "mov.b32 a, 1 / 0;": "division by zero",
    "mov.b32 a, 1.5 << 1;": "expected an integer, found a float",
    "mov.b32 a b;": "expected ';', found \"b\"",
    "{" * 300: "nested too deeply; the limit is 256",
    "/* ret;": "a comment has no end",
    '.pragma "nounroll;': "a string has no end",
}
MALFORMED_DECLARATIONS = {
    ".texref image;": 'expected a state space, found ".texref"',
    ".global .align 3 .b8 g;": "an alignment must be a power of two up to 1048576",
    ".global .b64 g[65536][65536];": "'g' is too large; the limit is 4 GiB",
    ".global .b8 g[0xc0000000], more[0xc0000000];": "the variables are too large; the limit is 4 GiB",
    ".global .b8 g[1] = {1, 2};": "'g' has too many initial values",
    ".global .b8 g = 0.5;": 'expected an integer before this, found ";"',
    ".global .b64 g = other;": "'g' starts as the address of 'other', which is no global or constant of the module",
    ".global .b8 g, g;": "'g' is declared twice",
    ".entry other(.reg .b32 n) {}": "expected '.param', found \".reg\"",
    ".entry other() .reqnctapercluster 2 {}": "clusters of several groups are not covered",
}


def test_a_fault_names_the_item_and_the_instruction(shell: Shell) -> None:
    for body, deed in FAULTS.items():
        write_kernel(shell, body, FUNCTION)
        instruction = body.removesuffix(";").split("; ")[-1]
        message = f"item (0, 0, 0) of group (0, 0, 0) {deed}, at '{instruction}' on line {BODY_LINE} of the PTX"
        # A large launch has quicker checks.
        for groups in (1, 1024):
            shell.says(message, *launch_words(groups=groups))


def test_a_missing_cvta(shell: Shell) -> None:
    for body in (f"{SHARED} mov.u64 x, cells; st.u32 [x+4], 1;", f"{LOCAL} mov.u64 x, own; st.u32 [x+4], 1;"):
        write_kernel(shell, body)
        stderr = shell.kzig(*launch_words(), status=1).stderr
        assert "accessed the invalid address 0x" in stderr
        assert "note: a shared or local address needs 'cvta' to become generic" in stderr


def test_a_fault_has_the_source_line(shell: Shell) -> None:
    shell.write("k.cu", "first\nout[64] = 1;\n")
    write_kernel(shell, ".loc 1 2 9\nst.u32 [out+256], 1;", '.file 1 "k.cu"')
    assert shell.kzig(*launch_words(), status=1).stderr.startswith("k.cu:2:9: error: item (0, 0, 0) of group")


def test_what_is_not_covered(shell: Shell) -> None:
    for name, operands in (("tex.1d.v4.s32.s32", "{a, a, a, a}, [x, {a}]"), ("add.odd.u32", "a, b, c")):
        write_kernel(shell, f"{name} {operands};")
        shell.says(f"the emulator cannot run the instruction '{name}', on line {BODY_LINE} of the PTX", *launch_words())
    write_kernel(shell, "call elsewhere;", ".extern .func elsewhere();")
    shell.says("the emulator cannot run code that uses 'elsewhere', which the program does not define", *launch_words())


def test_malformed_text(shell: Shell) -> None:
    for body, message in MALFORMED_BODIES.items():
        write_kernel(shell, body, FUNCTION)
        shell.says(f"...line {BODY_LINE} of the PTX: {message}", *launch_words())
    for top, message in MALFORMED_DECLARATIONS.items():
        write_kernel(shell, "ret;", top)
        shell.says(f"...line 4 of the PTX: {message}", *launch_words())
    shell.write("k.ptx", ".version 8.0\n.target sm_80\n.address_size 32\n")
    shell.says("...line 3 of the PTX: expected '.address_size 64', found \"32\"", *launch_words())


def test_text_that_is_cut_short_or_too_long(shell: Shell) -> None:
    write_kernel(shell, "st.v2.u32 [out+8], {1, 2};")
    whole = shell.read("k.ptx").decode().rstrip()
    for length in range(whole.index(".entry") + 1, len(whole), 7):
        shell.write("k.ptx", whole[:length])
        shell.refuses(*launch_words(), saying="line [0-9]+ of the PTX: expected")
    with (shell.folder / "k.ptx").open("ab") as file:
        file.truncate((256 << 20) + 1)
    shell.says("...the PTX is too long; the limit is 256 MiB", *launch_words())


def test_mutated_instructions_get_an_answer(shell: Shell) -> None:
    """The fuzzer of test/fuzz stops at the parser, so this one is for the translator. Nothing is executed."""
    chance = random.Random(0)
    lines = [*FAULTS, *(f"{code};" for code in runpy.run_path(str(ROOT / "test/cli/ptx_arithmetic.py"))["ALL"])]
    pieces = [re.findall(r"\.?\w+|.", line) for line in lines]
    modifiers, words = (
        [piece for line in pieces for piece in line if re.match(form, piece)] for form in (r"\.", r"\w")
    )
    for _ in range(MUTATIONS):
        line = list(chance.choice(pieces))
        at = chance.choice([index for index, piece in enumerate(line) if piece in modifiers + words])
        line[at] = chance.choice(modifiers if line[at].startswith(".") else words)
        write_kernel(shell, f"ret; {''.join(line)}", FUNCTION)
        outcome = execute([shell.program, *launch_words()], shell.folder)
        assert outcome.status == 0 or re.fullmatch("error: .*(PTX|define|allows).*\n", outcome.stderr), (line, outcome)


def test_limits_of_a_launch(shell: Shell) -> None:
    write_kernel(shell, ".local .b8 huge[600000];")
    shell.says("kernel 'k' needs a stack of 600016 bytes; sm_90 allows 524288", *launch_words())
    shell.write("k.ptx", shell.read("k.ptx").decode().replace("address) {", "address) .maxntid 2, 2 {"))
    shell.says("kernel 'k' does not allow groups of (5, 1, 1); see its '.reqntid' or '.maxntid'", *launch_words(5))
    write_kernel(shell, "call again;", ".func again() { call again; }")
    overflow = "item (0, 0, 0) of group (0, 0, 0) overflowed its stack of 4096 bytes; '--stack' gives it more"
    shell.says(overflow, *launch_words(), "--stack", "4096")
