#!/usr/bin/env python3
"""Builds one fuzzer with libFuzzer and the sanitizers, seeds it from the test suite, and runs it."""

import argparse
import os
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

FUZZ = Path(__file__).resolve().parent
TESTS = FUZZ.parent
TARGETS = ("tokenizer", "parser", "astgen", "sema", "npy", "ptx", "code_object")

LONGEST_INPUTS = dict.fromkeys(TARGETS, 3000) | {"code_object": 8000}
# A replay only shows that a target still works: the seeds are tests that run anyway.
REPLAYED_SEEDS = 50

# In formatted source, only the first and last lines of a declaration are not indented.
DECLARATION = re.compile(r"^[a-z].*\n(?:(?:[ })].*)?\n)*", re.MULTILINE)
DECLARED_NAME = re.compile(r"\b(?:const|var|fn) (\w+)")
ENTRY_POINT = re.compile(r"test|export|comptime")


def programs_in(text: str) -> Iterator[str]:
    """Each test, export or comptime block of a file, with just the declarations that it reaches."""
    declarations: list[str] = DECLARATION.findall(text)
    entries = [each for each in declarations if ENTRY_POINT.match(each)]
    by_name = {name[1]: each for each in declarations if each not in entries and (name := DECLARED_NAME.search(each))}
    for entry in entries:
        reached = [entry]
        for declaration in reached:
            used = (by_name[word] for word in re.findall(r"\w+", declaration) if word in by_name)
            reached += [each for each in dict.fromkeys(used) if each not in reached]
        yield re.sub(r"(?m)^ +", "", "".join(reached))


def source_seeds() -> Iterator[bytes]:
    for path in sorted([*(TESTS / "cases").rglob("*.z[io][gn]"), *(TESTS / "behavior").rglob("*.z[io][gn]")]):
        text = path.read_text(encoding="utf-8", errors="surrogateescape")
        for program in list(programs_in(text)) or [text]:
            yield program.encode(errors="surrogateescape")


def npy_seeds() -> Iterator[bytes]:
    sizes = {
        "'|b1'": 1,
        "'<f2'": 2,
        "'>i8'": 8,
        "'>c8'": 8,
        "'<U2'": 8,
        "'<M8[ns]'": 8,
        "[('a', '>u2', (2,)), ('', '|V1'), ('b', [('c', '<f4')])]": 9,
        "[('y', '|u1', (3,)), ('\\x78', '|u1')]": 4,
    }
    for dtype, size in sizes.items():
        for shape, count in ((), 1), ((0,), 0), ((2, 3), 6):
            for version, length_format in (1, "<H"), (3, "<I"):
                header = f"{{'descr': {dtype}, 'fortran_order': {version == 3}, 'shape': {shape}, }}\n".encode()
                preamble = b"\x93NUMPY" + bytes([version, 0]) + struct.pack(length_format, len(header))
                yield preamble + header + bytes(range(size * count))


def ptx_seeds() -> Iterator[bytes]:
    yield (FUZZ / "ptx_seed.ptx").read_bytes()


def code_object_seeds() -> Iterator[bytes]:
    source = b"""global int counts[4]; global int* global last = &counts[3];
    __attribute__((reqd_work_group_size(4, 2, 1))) kernel void k(const global int* in, char at) { *last = in[at]; }"""
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder) / "k.hsaco"
        for chip in "gfx1100", "gfx942":
            flags = f"-target amdgcn-amd-amdhsa -mcpu={chip} -nogpulib -O1 -cl-std=CL2.0 -x cl -"
            subprocess.run(["clang-22", *flags.split(), "-o", module], input=source, check=True)
            yield module.read_bytes()


def write_seeds(target: str, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    seeds = {"npy": npy_seeds, "ptx": ptx_seeds, "code_object": code_object_seeds}.get(target, source_seeds)()
    paths = []
    for number, seed in enumerate(seed for seed in seeds if len(seed) <= LONGEST_INPUTS[target]):
        paths.append(folder / str(number))
        paths[-1].write_bytes(seed)
    return paths


def replay(target: str, program: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        seeds = write_seeds(target, Path(folder))
        sample = seeds[:: max(len(seeds) // REPLAYED_SEEDS, 1)]
        return subprocess.run([program, *sample], check=False).returncode


def fuzz(target: str, build: Path, seconds: int, flags: list[str]) -> int:
    subprocess.run(["cmake", "-S", FUZZ, "-B", build, "-G", "Ninja"], check=True)
    subprocess.run(["cmake", "--build", build, "--target", f"fuzz_{target}"], check=True)
    corpus = build / "corpus" / target
    write_seeds(target, corpus)
    command: list[str | Path] = [
        build / f"fuzz_{target}",
        corpus,
        f"-max_total_time={seconds}",
        f"-max_len={LONGEST_INPUTS[target]}",
        "-mutate_depth=2",
        "-timeout=20",
        f"-artifact_prefix={build}/{target}-",
        *flags,
    ]
    return subprocess.run(command, check=False, env={"UBSAN_OPTIONS": "print_stacktrace=1", **os.environ}).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to libFuzzer.")
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=300, help="how long to run (default: %(default)s)")
    parser.add_argument("--build", type=Path, default=TESTS.parent / "build/fuzz", help="holds the corpus and finds")
    parser.add_argument("--replay", type=Path, metavar="PROGRAM", help="only run this build of it on some seeds")
    arguments, flags = parser.parse_known_args()
    if arguments.replay:
        return replay(arguments.target, arguments.replay)
    return fuzz(arguments.target, arguments.build, arguments.seconds, flags)


if __name__ == "__main__":
    sys.exit(main())
