//! The default `std.lang.panic` of a GPU. The handlers are inline, so that a check is one call with constant arguments.

const status = @import("status.zig");
const stop = status.stop;
const template = status.@"kzig.template";
const literal = status.@"kzig.literal";

pub inline fn call(message: []const u8, _: ?usize) noreturn {
    const known = literal(message);
    if (known != 0) stop(known, 0, 0) else status.stopWithText(message);
}

/// What `@trap` does on SPIR-V, which has no instruction that fails a launch.
pub inline fn trap() noreturn {
    stop(template("reached @trap"), 0, 0);
}

/// Likewise for `@breakpoint`. Not inline, since code may follow it.
pub fn breakpoint() void {
    stop(template("trapped at @breakpoint"), 0, 0);
}

pub inline fn sentinelMismatch(expected: anytype, found: @TypeOf(expected)) noreturn {
    const info = @typeInfo(@TypeOf(expected));
    if (info != .int or info.int.bits > 64) stop(template("sentinel mismatch"), 0, 0);
    const Wide = @Int(info.int.signedness, 64);
    const number = "{" ++ @typeName(Wide) ++ "}";
    const text = "sentinel mismatch: expected " ++ number ++ ", found " ++ number;
    stop(template(text), @bitCast(@as(Wide, expected)), @bitCast(@as(Wide, found)));
}

pub inline fn inactiveUnionField(active: anytype, accessed: @TypeOf(active)) noreturn {
    const first = pair(nameOf(accessed), template("' while field '"));
    stop(template("access of union field '"), first, pair(nameOf(active), template("' is active")));
}

/// The template that shows the tag's name, so that the names themselves stay on the host.
fn nameOf(tag: anytype) u32 {
    @setRuntimeSafety(false);
    const names = @typeInfo(@TypeOf(tag)).@"enum".field_names;
    @setEvalBranchQuota(1000 + names.len);
    inline for (names) |name| {
        if (tag == @field(@TypeOf(tag), name)) return literal(name);
    }
    return template("?");
}

inline fn pair(low: u64, high: u64) u64 {
    return low | high << 32;
}

pub inline fn unwrapError(err: anyerror) noreturn {
    stop(template("attempt to unwrap error: {error}"), @intFromError(err), 0);
}

pub inline fn unexpectedErrorCode(err: anyerror) noreturn {
    stop(template("unexpected error code, found error.{error}"), @intFromError(err), 0);
}

pub inline fn outOfBounds(index: usize, len: usize) noreturn {
    stop(template("index out of bounds: index {u64}, len {u64}"), index, len);
}

pub inline fn startGreaterThanEnd(start: usize, end: usize) noreturn {
    stop(template("start index {u64} is larger than end index {u64}"), start, end);
}

pub inline fn sliceCastLenRemainder(len: usize) noreturn {
    stop(template("slice length '{u64}' does not divide exactly into destination elements"), len, 0);
}

pub inline fn reachedUnreachable() noreturn {
    stop(template("reached unreachable code"), 0, 0);
}

pub inline fn unwrapNull() noreturn {
    stop(template("attempt to use null value"), 0, 0);
}

pub inline fn castToNull() noreturn {
    stop(template("cast causes pointer to be null"), 0, 0);
}

pub inline fn incorrectAlignment() noreturn {
    stop(template("incorrect alignment"), 0, 0);
}

pub inline fn invalidErrorCode() noreturn {
    stop(template("invalid error code"), 0, 0);
}

pub inline fn integerOutOfBounds() noreturn {
    stop(template("integer does not fit in destination type"), 0, 0);
}

pub inline fn integerOverflow() noreturn {
    stop(template("integer overflow"), 0, 0);
}

pub inline fn shlOverflow() noreturn {
    stop(template("left shift overflowed bits"), 0, 0);
}

pub inline fn shrOverflow() noreturn {
    stop(template("right shift overflowed bits"), 0, 0);
}

pub inline fn divideByZero() noreturn {
    stop(template("division by zero"), 0, 0);
}

pub inline fn exactDivisionRemainder() noreturn {
    stop(template("exact division produced remainder"), 0, 0);
}

pub inline fn integerPartOutOfBounds() noreturn {
    stop(template("integer part of floating point value out of bounds"), 0, 0);
}

pub inline fn corruptSwitch() noreturn {
    stop(template("switch on corrupt value"), 0, 0);
}

pub inline fn shiftRhsTooBig() noreturn {
    stop(template("shift amount is greater than the type size"), 0, 0);
}

pub inline fn invalidEnumValue() noreturn {
    stop(template("invalid enum value"), 0, 0);
}

pub inline fn forLenMismatch() noreturn {
    stop(template("for loop over objects with non-equal lengths"), 0, 0);
}

pub inline fn copyLenMismatch() noreturn {
    stop(template("source and destination arguments have non-equal lengths"), 0, 0);
}

pub inline fn memcpyAlias() noreturn {
    stop(template("@memcpy arguments alias"), 0, 0);
}

pub inline fn noreturnReturned() noreturn {
    stop(template("'noreturn' function returned"), 0, 0);
}

pub inline fn loadUninstantiableType() noreturn {
    stop(template("attempt to load uninstantiable type"), 0, 0);
}
