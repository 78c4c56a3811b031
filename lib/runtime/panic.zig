//! The default `std.lang.panic` of a GPU: every failure traps.

pub inline fn call(_: []const u8, _: ?usize) noreturn {
    @trap();
}

pub inline fn sentinelMismatch(_: anytype, _: anytype) noreturn {
    @trap();
}

pub inline fn unwrapError(_: anyerror) noreturn {
    @trap();
}

pub inline fn outOfBounds(_: usize, _: usize) noreturn {
    @trap();
}

pub inline fn startGreaterThanEnd(_: usize, _: usize) noreturn {
    @trap();
}

pub inline fn inactiveUnionField(_: anytype, _: anytype) noreturn {
    @trap();
}

pub inline fn sliceCastLenRemainder(_: usize) noreturn {
    @trap();
}

pub inline fn reachedUnreachable() noreturn {
    @trap();
}

pub inline fn unwrapNull() noreturn {
    @trap();
}

pub inline fn castToNull() noreturn {
    @trap();
}

pub inline fn incorrectAlignment() noreturn {
    @trap();
}

pub inline fn invalidErrorCode() noreturn {
    @trap();
}

pub inline fn unexpectedErrorCode(_: anyerror) noreturn {
    @trap();
}

pub inline fn integerOutOfBounds() noreturn {
    @trap();
}

pub inline fn integerOverflow() noreturn {
    @trap();
}

pub inline fn shlOverflow() noreturn {
    @trap();
}

pub inline fn shrOverflow() noreturn {
    @trap();
}

pub inline fn divideByZero() noreturn {
    @trap();
}

pub inline fn exactDivisionRemainder() noreturn {
    @trap();
}

pub inline fn integerPartOutOfBounds() noreturn {
    @trap();
}

pub inline fn corruptSwitch() noreturn {
    @trap();
}

pub inline fn shiftRhsTooBig() noreturn {
    @trap();
}

pub inline fn invalidEnumValue() noreturn {
    @trap();
}

pub inline fn forLenMismatch() noreturn {
    @trap();
}

pub inline fn copyLenMismatch() noreturn {
    @trap();
}

pub inline fn memcpyAlias() noreturn {
    @trap();
}

pub inline fn noreturnReturned() noreturn {
    @trap();
}

pub inline fn loadUninstantiableType() noreturn {
    @trap();
}
