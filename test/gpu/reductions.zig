//! Reductions and scans of waves and groups, against a plain loop. The floats are whole, so no order rounds them.

const std = @import("std");
const gpu = @import("gpu");
const check = @import("check.zig");
const expect = check.expect;
const Op = std.lang.ReduceOp;

fn valueOf(comptime T: type, comptime op: Op, index: u32) T {
    const noise = @as(u128, index + 1) *% 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
    return switch (@typeInfo(T)) {
        .bool => if (op == .And) index != 37 else index % 37 == 36,
        .int => |int| @bitCast(@as(@Int(.unsigned, int.bits), @truncate(noise >> 3 | @intFromBool(op == .Mul)))),
        .float => switch (op) {
            .Mul => if (index % 5 == 0) -1 else if (index == 3) 2 else 1,
            .Add => @floatFromInt(@as(i32, @intCast(index % 7)) - 3),
            else => if (index % 4 == 1) std.math.nan(T) else @floatFromInt(@as(i8, @bitCast(@as(u8, @truncate(noise >> 90))))),
        },
        .vector => |vector| .{ valueOf(vector.child, op, index), valueOf(vector.child, op, index + 100) },
        else => unreachable,
    };
}

fn fold(comptime T: type, comptime op: Op, first: u32, end: u32) T {
    if (@typeInfo(T) == .vector) {
        const Lane = @typeInfo(T).vector.child;
        return .{ fold(Lane, op, first, end), fold(Lane, op, first + 100, end + 100) };
    }
    var result = valueOf(T, op, first);
    for (first + 1..end) |index| result = @reduce(op, @Vector(2, T){ result, valueOf(T, op, @intCast(index)) });
    return result;
}

fn compare(comptime T: type, comptime op: Op, comptime with_group: bool) void {
    const what = @typeName(T) ++ " " ++ @tagName(op);
    const items = @workGroupSize(0) * @workGroupSize(1) * @workGroupSize(2);
    const mine = gpu.localIndex();
    const first = mine - gpu.laneId();
    const value = valueOf(T, op, mine);
    const eql = std.meta.eql;
    expect(eql(gpu.waveReduce(op, value), fold(T, op, first, @min(first + gpu.waveSize(), items))), "waveReduce " ++ what);
    expect(eql(gpu.waveScan(op, value), fold(T, op, first, mine + 1)), "waveScan " ++ what);
    if (!with_group) return;
    expect(eql(gpu.groupReduce(op, value), fold(T, op, 0, items)), "groupReduce " ++ what);
    expect(eql(gpu.groupScan(op, value), fold(T, op, 0, mine + 1)), "groupScan " ++ what);
}

export fn run(one: u32, passed: *u32) callconv(.kernel) void {
    _ = one;
    inline for (.{ .And, .Or, .Xor, .Min, .Max, .Add, .Mul }) |op| {
        compare(u32, op, true);
        compare(i64, op, false);
    }
    inline for (.{ .Min, .Max, .Add, .Mul }) |op| compare(f32, op, true);
    inline for (.{ i32, u64, i7, u40, i128, f16, f64 }) |T| {
        compare(T, .Min, false);
        compare(T, .Max, false);
        compare(T, .Add, T == i128);
    }
    inline for (.{ .And, .Or, .Xor }) |op| compare(bool, op, op == .Or);
    compare(@Vector(2, f32), .Add, true);
    check.finish(passed);
}
