"""The `gpu` module and the language on GPUs: the kernels of test/gpu, on the simulator and through each back end."""

import hashlib
import re
from collections.abc import Iterable

import numpy as np

from harness import ROOT, ptxas
from shell import Shell

SOURCES = ROOT / "test/gpu"
# One of each way to lower a wave: without and with `redux`; waves of 64 and 32; waves of 64 on a chip of 32.
CHIPS = ("sm_75", "sm_90", "gfx90a", "gfx1201", "gfx1100+wavefrontsize64")
VENDORS = ("sm_90", "gfx1100")
MODES = ("debug", "fast")


def flags(chip: str, mode: str) -> list[str]:
    return ["-target", "nvptx64-cuda" if chip.startswith("sm_") else "amdgcn-amdhsa", "-mcpu", chip, "-O", mode]


def build(shell: Shell, name: str, chip: str, mode: str) -> None:
    """To machine code, which the simulator stops short of. PTX goes through NVIDIA's assembler."""
    source = str(SOURCES / f"{name}.zig")
    if not chip.startswith("sm_"):
        shell.kzig("build-lib", "-dynamic", source, *flags(chip, mode), "-femit-bin=out.hsaco")
        return
    shell.kzig("build-obj", source, *flags(chip, mode), "-femit-bin=out.ptx")
    if chip in CHIPS:
        shell.run(ptxas(), "-O0", "-arch", chip, "out.ptx", "-o", "out.cubin")


def passes(shell: Shell, name: str, chips: Iterable[str], sizes: Iterable[tuple[int, ...]] = ((5, 3, 5),)) -> None:
    """The default size fills one wave of 64, and leaves the last wave of any size partial."""
    for chip in chips:
        for mode in MODES:
            build(shell, name, chip, mode)
            for size in sizes:
                shape = ("--groups", "3,2", "--group-size", ",".join(map(str, size)), "--shared", "2004")
                source = str(SOURCES / f"{name}.zig")
                shell.kzig("launch", source, "run", *flags(chip, mode), *shape, "--out", ".", "one=1", "passed=zeros:1")
                assert np.load(shell.folder / "passed.npy")[0] == 6 * np.prod(size), (chip, mode, size)


def prints_as_the_host(shell: Shell, name: str) -> str:
    source = str(SOURCES / f"{name}.zig")
    expected = shell.kzig("run", source).stderr
    for chip in VENDORS:
        for mode in MODES:
            build(shell, name, chip, mode)
            shown = shell.kzig(
                "launch", source, "run", *flags(chip, mode), "--items", "1", "--group-size", "1", "seed=3"
            )
            assert shown.stdout.splitlines() == expected.splitlines(), (chip, mode, shown.stdout, expected)
    return expected


def test_waves(shell: Shell) -> None:
    passes(shell, "waves", CHIPS, [(5, 3, 5), (1,), (113,)])


def test_reductions(shell: Shell) -> None:
    passes(shell, "reductions", CHIPS[:4])


def test_entry_parameters(shell: Shell) -> None:
    passes(shell, "entry", CHIPS)


def test_atomics(shell: Shell) -> None:
    passes(shell, "atomics", VENDORS)


def test_memory(shell: Shell) -> None:
    passes(shell, "memory", VENDORS)


def test_language(shell: Shell) -> None:
    passes(shell, "language", VENDORS, [(2,)])


def test_every_name_of_a_kernel_launches(shell: Shell) -> None:
    for chip in VENDORS:
        for name in ("single", "twin", "alias", "weak_alias"):
            shape = ("--groups", "1", "--group-size", "3", "--out", ".", "passed=zeros:1")
            shell.kzig("launch", str(SOURCES / "language.zig"), name, *flags(chip, "fast"), *shape)
            assert np.load(shell.folder / "passed.npy")[0] == 3


def test_standard_library(shell: Shell) -> None:
    lines = prints_as_the_host(shell, "standard_library").splitlines()
    text = lines[3].removeprefix("bufPrint: ").encode()
    assert lines[4:] == [f"sha2: {digest(text).hexdigest()}" for digest in (hashlib.sha256, hashlib.sha512)]


def test_print_formats(shell: Shell) -> None:
    assert prints_as_the_host(shell, "printing").startswith("plain {text} ü\n255 -255 ff FF 11111111 377 A €\n")


def test_every_chip(shell: Shell) -> None:
    chips = re.findall(
        r"^ {12}\.(sm_(?:[5-9]\d|1\d\d)\w?|gfx(?:9|1\d)\w\w+) = ", shell.kzig("targets").stdout, re.MULTILINE
    )
    assert {"sm_50", "sm_120", "gfx900", "gfx1201"} <= set(chips)
    for chip in chips:
        build(shell, "everything", chip, "safe")


def test_the_hardware_does_the_work(shell: Shell) -> None:
    wanted = {
        "sm_90": ("redux.sync.add", "shfl.sync.bfly", "shfl.sync.up", "vote.sync.ballot", "cas.b32", ".sys."),
        "gfx90a": ("row_shr:8", "quad_perm:[1,0,3,2]", "v_readlane_b32"),
        "gfx1100": ("row_shr:8", "row_xmask:8"),
    }
    for chip, instructions in wanted.items():
        shell.kzig("build-obj", str(SOURCES / "everything.zig"), *flags(chip, "fast"), "-femit-asm=out.s")
        assert [name for name in instructions if name.encode() not in shell.read("out.s")] == [], chip
