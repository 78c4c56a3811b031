"""`kzig doc`. test/runner/reference.py tests the whole page."""

import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

from harness import ROOT
from shell import Shell

SIGNATURE = "```zig\n@popCount(value: anytype) anytype\n```\n\n"
TEXT = "Targets: all.\n\nCounts.\n\n"
EXAMPLE = "```zig\nexport fn f() void {}\n```\n\n"
COMMAND = "$ kzig ast-check example.zig\n"


def copy_sources(shell: Shell, pop_count: str | None) -> None:
    """Writes the sources to the folder `texts`, with another entry for `@popCount`, or none, in a file of its own."""
    for source in (ROOT / "doc/reference").iterdir():
        text = source.read_text(encoding="utf-8")
        shell.write(f"texts/{source.name}", re.sub(r"(?ms)^### @popCount\n.*?(?=^###)", "", text))
    shell.write("texts/99-own.md", "" if pop_count is None else f"## Own\n\n### @popCount\n\n{pop_count}")


def copy_installation(shell: Shell) -> Path:
    """Only what `kzig doc` should need: the program and its Zig libraries."""
    libraries = shell.folder / "moved/lib/kzig"
    shutil.copytree(ROOT / "lib", libraries / "modules")
    (libraries / "zig").symlink_to(shell.program.parent / "lib/kzig/zig")
    return Path(shutil.copy(shell.program, shell.folder / "moved"))


class Page(HTMLParser):
    """What a browser would make of the text."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.attributes: set[str] = set()
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data: str) -> None:
        self.text += data


def test_prints_one_entry(shell: Shell) -> None:
    text = shell.kzig("doc", "@workItemId").stdout
    assert text.startswith("@workItemId(comptime dimension: u32) u32\n\nTargets: GPUs. Only inside a function.\n")
    assert "    out: uint32[4] = [0, 10, 20, 30]\n" in text
    assert "`@workGroupSize`" in text
    assert "](#" not in text
    assert "%tid.x" not in text
    assert "\x1b" not in text


def test_prints_the_stages_on_request(shell: Shell) -> None:
    text = shell.kzig("doc", "gpu.barrier", "--stages").stdout
    assert text.startswith("gpu.barrier() void\n")
    assert re.search(r"(?s)\nZIR:.*name: barrier.*\nAIR:.*= barrier\(\).*bar\.sync.*OpControlBarrier", text)


def test_a_lookup_shows_what_running_the_example_does(shell: Shell) -> None:
    names = ("@workGroupId", "gpu.Scope", "@compileLog", "--stages")
    assert shell.kzig("doc", *names).stdout == shell.kzig("doc", "--source", str(ROOT / "doc/reference"), *names).stdout


def test_colours_on_request(shell: Shell) -> None:
    coloured = shell.kzig("doc", "@memcpy", "--color", "on").stdout
    assert "\x1b[35mconst\x1b[0m" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == shell.kzig("doc", "@memcpy").stdout


def test_lists_every_builtin(shell: Shell) -> None:
    table = (ROOT / "src/zir/builtins.def").read_text(encoding="utf-8")
    words = shell.kzig("doc").stdout.split()
    assert sorted(word for word in words if word.startswith("@")) == sorted(re.findall(r'"(@\w+)"', table))
    assert "gpu.testing.shape" in words


def test_a_name_needs_no_prefix(shell: Shell) -> None:
    assert shell.kzig("doc", "sizeOf").stdout == shell.kzig("doc", "@sizeOf").stdout
    assert shell.kzig("doc", "shuffle").stdout == shell.kzig("doc", "@shuffle", "gpu.shuffle").stdout


def test_suggests_a_name(shell: Shell) -> None:
    meant = {
        "@workItemID": "@workItemId",
        "gpu.barier": "gpu.barrier",
        "@barrier": "gpu.barrier",
        "@shufle": "@shuffle",
        "gpu.shufle": "gpu.shuffle",
        "popcount": "@popCount",
    }
    for typed, name in meant.items():
        shell.refuses("doc", typed, saying=re.escape(f"no entry for '{typed}' (did you mean '{name}'?)"))
    for typed in ("@nothingLikeIt", "", "@", "gpu."):
        shell.refuses("doc", typed, saying=f"no entry for '{typed}'; 'kzig doc' lists them")


def test_completes_a_name(shell: Shell) -> None:
    assert shell.kzig("complete", "--", "doc", "@cmpx").stdout.split() == ["@cmpxchgStrong", "@cmpxchgWeak"]


def test_works_after_a_move_and_follows_the_gpu_module(shell: Shell) -> None:
    kzig = copy_installation(shell)
    assert shell.run(kzig, "doc", "gpu.laneId").stdout == shell.kzig("doc", "gpu.laneId").stdout
    shell.run(kzig, "doc", "gpu.laneId", "--markdown", "moved.md")
    shell.kzig("doc", "gpu.laneId", "--markdown", "here.md")
    assert shell.read("moved.md") == shell.read("here.md")

    for name, addition in (("gpu.zig", "pub const fresh = 1;"), ("gpu/testing.zig", "pub fn newer() void {}")):
        path = f"moved/lib/kzig/modules/{name}"
        shell.write(path, shell.read(path).decode() + addition)
    stderr = shell.run(kzig, "doc", "--check", status=1).stderr
    assert stderr == "error: doc/reference has no entry for gpu.testing.newer, gpu.fresh\n"
    shell.write("moved/lib/kzig/modules/gpu/print.zig", "")
    Shell(kzig, shell.folder).says("'.../gpu/print.zig' does not declare 'print'", "doc", "--check")


def test_entries_and_builtins_must_match(shell: Shell) -> None:
    check = ("doc", "--check", "--source", "texts")
    entry = SIGNATURE + TEXT + EXAMPLE + COMMAND
    copy_sources(shell, entry)
    shell.kzig(*check)
    faults = {
        None: "texts has no entry for @popCount",
        entry + "### @Type\n": "99-own.md:18: the entry for '@Type' names no builtin, and nothing public in 'gpu'",
        entry + "### @popCount\n": "'@popCount' is not the first for that name",
        TEXT + EXAMPLE + COMMAND: "99-own.md:3: the entry for '@popCount' must start with its signature",
        entry.replace("value:", "comptime value:"): 'has parameters that disagree with "v" in builtins.def',
        entry.replace("value:", "T: type, value:"): "has parameters that disagree",
        entry.replace("Targets: ", ""): "must name its targets after 'Targets: '",
        entry.replace("Counts.", ""): "must give its meaning after its targets",
        entry.replace(COMMAND, ""): "has no example with a command",
        entry + "```zig\n": "99-own.md:18: this code has no closing '```'",
    }
    for text, message in faults.items():
        copy_sources(shell, text)
        shell.refuses(*check, saying=message)
    shell.write("texts/00-introduction.md", "### @as\n")
    shell.refuses(*check, saying="00-introduction.md:1: an entry must follow a topic")
    shell.refuses("doc", "--source", "absent", saying="'absent' is not a folder")


def test_an_example_must_end_as_its_command_says(shell: Shell) -> None:
    broken = "```zig\npub fn main() void { absent(); }\n```\n\n"
    faults = {
        broken + COMMAND: "99-own.md:17: the example should succeed, but ended with exit code 1:\n.*\n.*'absent'",
        EXAMPLE + "! kzig ast-check example.zig": "the example should fail, but ended with exit code 0",
        broken + "% stages": "99-own.md:17: the example does not compile:\n.*'absent'",
        broken + "! kzig run example.zig": "the examples for the host do not compile:\n99_own_md_17/.*'absent'",
        EXAMPLE + "$ ls": re.escape("99-own.md:17: expected '$ kzig ...', '! kzig ...' or '% stages'"),
        COMMAND: "99-own.md:13: a command must follow an example",
    }
    for text, message in faults.items():
        copy_sources(shell, SIGNATURE + TEXT + text)
        shell.refuses("doc", "--source", "texts", "@popCount", "--html", "page.html", saying=message)


def test_sources_may_have_a_byte_order_mark_and_crlf(shell: Shell) -> None:
    copy_sources(shell, SIGNATURE + TEXT + EXAMPLE + COMMAND)
    clean = shell.kzig("doc", "--source", "texts", "@popCount").stdout
    shell.write("texts/99-own.md", "\ufeff" + shell.read("texts/99-own.md").decode().replace("\n", "\r\n"))
    assert shell.kzig("doc", "--source", "texts", "@popCount").stdout == clean


def test_text_from_sources_stays_text(shell: Shell) -> None:
    markup = '</pre><marquee onstart="x">&amp; *a* [b](c) {title}'
    code = f"comptime {{\n    @compileError(\n        \\\\{markup}\n        \\\\``` \n    ); // {markup}\n}}\n"
    text = f"Targets: all.\n\n1. {markup} `{markup}`\n\n- {markup}\n\n"
    listing = f"<details><summary>{markup}</summary>\n\n```{markup}\nlisting\n```\n\n"
    copy_sources(shell, f"{SIGNATURE}{text}{listing}````zig\n{code}````\n\n! kzig build-obj example.zig\n")
    shell.write("texts/99-own.md", shell.read("texts/99-own.md").decode().replace("## Own", f"# {markup}\n## {markup}"))
    shell.kzig("doc", "--source", "texts", "@popCount", "--html", "page.html", "--markdown", "page.md")

    page = Page(shell.read("page.html").decode())
    assert "marquee" not in page.tags
    assert "onstart" not in page.attributes
    assert f"1. {markup} {markup}" in page.text
    assert code in page.text
    assert f"error: {markup}" in page.text

    markdown = shell.read("page.md").decode()
    escaped = r'\</pre\>\<marquee onstart="x"\>\&amp; \*a\* \[b\](c) {title}'
    assert markdown.startswith(f"# {escaped}\n")
    assert f"\n## {escaped}\n" in markdown
    assert f"\n1\\. {escaped} `{markup}`\n\n- {escaped}\n" in markdown
    assert "<summary>&lt;/pre&gt;&lt;marquee" in markdown
    assert f"\n````zig\n{code}````\n\n````console\n" in markdown
