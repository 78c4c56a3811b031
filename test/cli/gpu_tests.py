"""`kzig test` for GPU targets."""

import re

from shell import Shell

TARGETS = (("-target", "nvptx64-cuda"), ("-target", "amdgcn-amdhsa", "-mcpu", "gfx90a"))

TESTS = """\
const std = @import("std");
const gpu = @import("gpu");
fn helper(x: f32) !void {
    try std.testing.expectApproxEqAbs(1, x, 0.1);
}
test "alone" { try std.testing.expect(gpu.globalSize(0) == 1); }
test "shaped" {
    try gpu.testing.shape(2, .{ 8, 5 });
    try std.testing.expectEqual(40, gpu.groupReduce(.Add, @as(u32, 1)));
    if (gpu.localIndex() == 0) gpu.print("group {d}\\n", .{@workGroupId(0)});
}
test "one item fails" {
    try gpu.testing.shape(.{ 1, 3 }, 70);
    try std.testing.expectError(error.TestUnexpectedResult, std.testing.expect(false));
    try std.testing.expect(gpu.globalId(0) != 66 or @workGroupId(1) != 2);
    gpu.barrier();
}
test "in a helper" { try helper(2); }
test "skipped" { return error.SkipZigTest; }
test "panics" { _ = gpu.localIndex() - 1; }
test "too large" { try gpu.testing.shape(1, 2000); }
test "last" {}
"""
ORIGIN = "item (0, 0, 0) of group (0, 0, 0) panicked"


def test_reports_name_the_test_item_and_line(shell: Shell) -> None:
    shell.write("t.zig", TESTS)
    for target in TARGETS:
        for mode in ("debug", "safe"):
            outcome = shell.kzig("test", "t.zig", *target, "-O", mode, status=1)
            assert outcome.stdout == "group 0\ngroup 1\n"
            lines = re.findall(r"(?m)^(?:\d|t\.zig).*", re.sub(r":\d+: error", ": error", outcome.stderr))
            assert lines == [
                "1/8 t.test.alone...OK",
                "2/8 t.test.shaped...OK",
                "3/8 t.test.one item fails...FAIL",
                "t.zig:15: error: item (66, 0, 0) of group (0, 2, 0) panicked: error.TestUnexpectedResult",
                "4/8 t.test.in a helper...FAIL",
                f"t.zig:4: error: {ORIGIN}: error.TestExpectedApproxEqAbs",
                "5/8 t.test.skipped...SKIP",
                "6/8 t.test.panics...FAIL",
                f"t.zig:20: error: {ORIGIN}: integer overflow",
                "7/8 t.test.too large...FAIL",
                "8/8 t.test.last...OK",
                "3 passed; 1 skipped; 4 failed.",
            ], outcome.stderr


ALLOCATING = """\
const std = @import("std");
const gpu = @import("gpu");
const allocator = std.testing.allocator;
test "each item grows a list" {
    try gpu.testing.shape(2, 40);
    var list: std.ArrayList(u64) = .empty;
    defer list.deinit(allocator);
    for (0..50) |n| try list.append(allocator, n + gpu.globalId(0));
    gpu.barrier();
    for (list.items, 0..) |item, n| try std.testing.expectEqual(n + gpu.globalId(0), item);
}
test "leaks" { for (0..2) |_| _ = try allocator.alloc(u8, 500_000); }
test "the next has all the memory" {
    for (0..3) |_| allocator.free(try allocator.alloc(u8, 1 << 20));
    try std.testing.expectError(error.OutOfMemory, allocator.alloc(u8, (1 << 20) + 1));
    try std.testing.expectError(error.OutOfMemory, std.testing.failing_allocator.create(u8));
}
test "aligns" {
    const first = try allocator.create(u8);
    defer allocator.destroy(first);
    const page = try allocator.alignedAlloc(u8, .fromByteUnits(4096), 1);
    defer allocator.free(page);
    try std.testing.expectFmt("0", "{d}", .{@intFromPtr(page.ptr) % 4096});
}
"""


def test_the_testing_allocator(shell: Shell) -> None:
    shell.write("t.zig", ALLOCATING)
    for target in (*TARGETS, ("-target", "spirv64-vulkan")):
        assert shell.kzig("test", "t.zig", *target, status=1).stderr.splitlines() == [
            "1/4 t.test.each item grows a list...OK",
            "2/4 t.test.leaks...FAIL",
            "error: the test leaked memory; blocks of std.testing.allocator not freed: 2",
            "3/4 t.test.the next has all the memory...OK",
            "4/4 t.test.aligns...OK",
            "3 passed; 0 skipped; 1 failed.",
        ]


def test_a_fuzz_test_gets_its_corpus(shell: Shell) -> None:
    shell.write(
        "t.zig",
        'const std = @import("std");\n'
        'fn show(_: void, smith: *std.testing.Smith) !void { std.debug.print("[{s}]", .{smith.in.?}); }\n'
        'test { try std.testing.fuzz({}, show, .{ .corpus = &.{ "a", "bc" } }); }',
    )
    assert shell.kzig("test", "t.zig", *TARGETS[0]).stdout == "[a][bc][]"


def test_filters_and_devices(shell: Shell) -> None:
    shell.write("t.zig", TESTS)
    assert shell.kzig("test", "t.zig", "--device", "sim", "--test-filter", "last").stderr.endswith(
        "All 1 tests passed.\n"
    )
    assert shell.kzig("test", "t.zig", *TARGETS[0], "--test-filter", "none").stderr == "All 0 tests passed.\n"


def test_a_signal_before_any_test_is_named(shell: Shell) -> None:
    shell.write("src/t.zig", "test {}")
    command = ("test", "src/t.zig", *TARGETS[0], "-femit-bin=src/t.ptx")
    shell.says("the tests' process ended with signal XFSZ", *command, under=["prlimit", "--fsize=100", "--core=0"])


def test_an_empty_shape(shell: Shell) -> None:
    shell.write("t.zig", 'test { try @import("gpu").testing.shape(.{ 1, 0 }, 1); }')
    shell.refuses("test", "t.zig", *TARGETS[0], saying="the shape of a test must be at least 1 in each dimension")


def test_compiling_without_running(shell: Shell) -> None:
    shell.write("t.zig", TESTS)
    assert shell.kzig("test", "t.zig", *TARGETS[0], "--test-no-exec", "-femit-bin").stderr == ""
    assert b".entry kzig_test" in shell.read("test.ptx")


def test_one_that_cannot_be_compiled_fails_alone(shell: Shell) -> None:
    shell.write(
        "t.zig",
        """\
extern fn @"llvm.spv.group.id.i32"(dimension: u32) u32;
extern fn missing() void;
var depth: u32 = 2;
extern fn descend(n: u32) u32;
export fn unused() callconv(.kernel) void { missing(); }
test "first" {}
test "not linked" { depth = descend(depth); }
test "between" {}
test "no such id" { depth = @"llvm.spv.group.id.i32"(depth); }
test "last" {}
""",
    )
    report = shell.kzig("test", "t.zig", "-target", "spirv64-vulkan", status=1).stderr
    assert re.findall(r"\.\.\.(\w+)\n", report) == ["OK", "FAIL", "OK", "FAIL", "OK"], report
    assert "FAIL\nt.zig:4:8: error: extern function 'descend' has no body" in report
    assert "an id whose dimension is not a constant below 3" in report
    assert report.endswith("3 passed; 0 skipped; 2 failed.\n")
    flags = ("-target", "spirv64-opencl", "--test-no-exec", "-femit-bin", "--test-filter", "no such id")
    shell.write("t.zig", shell.read("t.zig").decode().replace("{ missing(); }", "{}"))
    report = shell.kzig("test", "t.zig", *flags, status=1).stderr
    assert "SPIR-V cannot read an id whose dimension is not a constant below 3" in report
