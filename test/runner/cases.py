#!/usr/bin/env python3
"""Runs the files of test/cases and compares each result with the file's closing comment."""

import difflib
import re
import signal
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from case_file import Case, read_case
from harness import ROOT, Failure, Outcome, execute, is_selected, parser, run_all

CASES = ROOT / "test/cases"

MESSAGE = re.compile(r"(?:(?P<path>[^:]+)(?P<place>:\d+:\d+): |\s*)(?P<text>(?:error|note): .*)")
UNDERLINE = re.compile(r"\s*~*\^~*")
COMPILE_LOG = "Compile Log Output:"
AIR_FUNCTION = r"^fn (?:\S+\.)?{name}: .*?^}}$"
LLVM_FUNCTION = r'^define [^\n]*@"?(?:\S+\.)?{name}"?\(.*?^}}$'


@dataclass(frozen=True)
class Attempt:
    """One case under one set of flags."""

    kzig: Path
    case: Case
    flags: list[str]
    scratch: Path

    def run(self, command: str, *more: str) -> Outcome:
        flags = [] if command == "ast-check" else ["--verify-air", *self.flags]
        return execute([self.kzig, command, self.case.path.name, *flags, *more], self.case.path.parent)

    def build(self, *more: str) -> Outcome:
        command = self.case.options.get("command", "build-obj")
        return self.run(command, *(() if command == "ast-check" else more))

    def functions_in(self, text: str, pattern: str) -> list[str]:
        exported = re.findall(r"\bexport fn (\w+)", self.case.head)
        names = self.case.options["function"].split(",") if "function" in self.case.options else exported
        if not names:
            raise Failure("the case exports no function, and names none with 'function='")
        lines: list[str] = []
        for name in names:
            found = re.search(pattern.format(name=re.escape(name)), text, re.MULTILINE | re.DOTALL)
            if not found:
                raise Failure(f"no function '{name}' in:\n{text}")
            lines += found[0].split("\n")
        return lines


def message_line(case: Case, message: re.Match[str]) -> str:
    """The message without what depends on where the project and its libraries lie."""
    if not message["path"]:
        return message["text"]
    path = (case.path.parent / message["path"]).resolve()
    name = "" if path == case.path else path.name
    return f"{name}{message['place'] if path.is_relative_to(CASES) else ''}: {message['text']}"


def errors(attempt: Attempt) -> list[str]:
    output, heading, log = attempt.build("-fno-emit-bin").expect_status(1).stderr.partition(f"\n{COMPILE_LOG}")
    if "bug in kzig" in output:
        raise Failure(output)
    lines = output.split("\n")
    # A quoted line of source, which could look like a message, has an underline below it.
    unquoted = [line for line, below in zip(lines, [*lines[1:], ""], strict=True) if not UNDERLINE.fullmatch(below)]
    messages = [message_line(attempt.case, found) for found in map(MESSAGE.fullmatch, unquoted) if found]
    return messages + (heading + log).strip().splitlines()


def compiled(attempt: Attempt) -> list[str]:
    return attempt.build(f"-femit-bin={attempt.scratch}/out").expect_status(0).stdout.splitlines()


def zir(attempt: Attempt) -> list[str]:
    return attempt.run("ast-check", "-t").expect_status(0).stdout.splitlines()


def air(attempt: Attempt) -> list[str]:
    return attempt.functions_in(attempt.build("-fno-emit-bin", "--verbose-air").expect_status(0).stderr, AIR_FUNCTION)


def llvm(attempt: Attempt) -> list[str]:
    output = attempt.scratch / "out.ll"
    attempt.build("-fstrip", "-fno-emit-bin", f"-femit-llvm-ir={output}").expect_status(0)
    # Attribute groups and metadata are numbered across the whole module.
    text = re.sub(r" #\d+\b|(?<= !)\d+\b", "", output.read_text(encoding="utf-8"))
    return attempt.functions_in(text, LLVM_FUNCTION)


def program_output(attempt: Attempt) -> list[str]:
    return attempt.run("run").expect_status(0).stdout.splitlines()


def panic_message(attempt: Attempt) -> list[str]:
    stderr = attempt.run("run").expect_status(128 + signal.SIGABRT).stderr
    found = re.search(r"^(?:thread \d+ )?panic: (.*)", stderr, re.MULTILINE)
    if not found:
        raise Failure(f"the program aborted without a panic message\n{stderr}")
    return [found[1]]


KINDS: dict[str, Callable[[Attempt], list[str]]] = {
    "error": errors,
    "compile": compiled,
    "zir": zir,
    "air": air,
    "llvm": llvm,
    "run": program_output,
    "panic": panic_message,
}


def check(kzig: Path, path: Path, update: bool) -> None:
    case = read_case(path)
    if case.kind not in KINDS:
        raise Failure(f"'{case.kind}' is not one of the kinds {', '.join(KINDS)}")
    expected = None if update else case.expected
    for flags in case.variants():
        with tempfile.TemporaryDirectory() as scratch:
            found = [line.rstrip() for line in KINDS[case.kind](Attempt(kzig, case, flags, Path(scratch)))]
        if expected is None:
            expected = found
        if found != expected:
            difference = difflib.unified_diff(expected, found, "expected", "found", lineterm="")
            raise Failure("\n".join([f"with {' '.join(flags)}", *difference]))
    if expected is not None and expected != case.expected:
        case.rewrite(expected)


def main() -> int:
    flags = parser(__doc__)
    flags.add_argument("--update", action="store_true", help="rewrite each case's expected text")
    args = flags.parse_args()
    paths = {str(path.relative_to(ROOT)): path for path in sorted(CASES.rglob("*.zig"))}
    tests = {
        name: partial(check, args.kzig, path, args.update)
        for name, path in paths.items()
        if "/support/" not in name and is_selected(name, args.names)
    }
    return run_all(tests, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
