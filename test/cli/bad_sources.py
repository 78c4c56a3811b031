"""Errors that a case cannot show: in bytes that are not text, and in a library that is not Zig 0.17's."""

from shell import Shell

USES_SOURCE_LOCATION = "fn line() u32 { return @src().line; }\ncomptime { _ = line(); }\n"
LOCATION_FIELDS = "module: [:0]const u8, file: [:0]const u8, fn_name: [:0]const u8, line: u32, column: u32"


def error_with_library(shell: Shell, lang: str) -> str:
    shell.write("lib/std/std.zig", 'pub const lang = @import("lang.zig");\n')
    shell.write("lib/std/lang.zig", lang)
    shell.write("main.zig", USES_SOURCE_LOCATION)
    return shell.kzig("build-obj", "main.zig", "-fno-emit-bin", "--zig-lib-dir", "lib", status=1).stderr


def test_character_literal_that_is_not_utf8(shell: Shell) -> None:
    (shell.folder / "letter.zig").write_bytes(b"const letter = '\xc3a';\n")
    error = shell.kzig("ast-check", "letter.zig", status=1).stderr
    assert error.startswith("letter.zig:1:18: error: invalid UTF-8 in character literal")


def test_library_without_a_declaration(shell: Shell) -> None:
    assert "the library's 'lang' has no declaration 'SourceLocation'" in error_with_library(shell, "")


def test_library_without_a_field(shell: Shell) -> None:
    error = error_with_library(shell, "pub const SourceLocation = struct {};")
    assert "the library's 'lang.SourceLocation' has no field 'module'" in error


def test_library_with_another_field(shell: Shell) -> None:
    error = error_with_library(shell, f"pub const SourceLocation = struct {{ {LOCATION_FIELDS}, era: u32 }};")
    assert "the library's 'lang.SourceLocation' has fields that kzig does not know" in error
