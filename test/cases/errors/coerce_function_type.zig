fn plain(_: u8) void {}
fn generic(_: anytype) void {}
fn firstKnown(comptime _: u8, _: u8) void {}
fn exclusive(noalias _: *u8) void {}
extern fn variadic(u8, ...) void;

export fn otherResult() void {
    _ = @as(fn (u8) u8, plain);
}

export fn otherCount() void {
    _ = @as(fn () void, plain);
}

export fn otherParameter() void {
    _ = @as(fn (u16) void, plain);
}

export fn otherConvention() void {
    _ = @as(fn (u8) callconv(.c) void, plain);
}

export fn losesGeneric() void {
    _ = @as(fn (u8) void, generic);
}

export fn gainsGeneric() void {
    _ = @as(fn (anytype) void, plain);
}

export fn otherComptime() void {
    _ = @as(fn (u8, comptime u8) void, firstKnown);
}

export fn losesNoalias() void {
    _ = @as(fn (*u8) void, exclusive);
}

export fn losesVariadic() void {
    _ = @as(fn (u8) callconv(.c) void, variadic);
}

export fn mutablePointer() void {
    _ = @as(*fn (u8) void, plain);
}

// error
//
// :8:25: error: expected type 'fn (u8) u8', found 'fn (u8) void'
// :8:25: note: return type 'void' cannot cast into return type 'u8'
// :12:25: error: expected type 'fn () void', found 'fn (u8) void'
// :12:25: note: function with 1 parameters cannot cast into a function with 0 parameters
// :16:28: error: expected type 'fn (u16) void', found 'fn (u8) void'
// :16:28: note: parameter 0 'u8' cannot cast into 'u16'
// :16:28: note: unsigned 8-bit int cannot represent all possible unsigned 16-bit values
// :20:40: error: expected type 'fn (u8) callconv(.c) void', found 'fn (u8) void'
// :20:40: note: calling convention 'auto' cannot cast into calling convention 'x86_64_sysv'
// :24:27: error: expected type 'fn (u8) void', found 'fn (anytype) void'
// :24:27: note: generic function cannot cast into a non-generic function
// :28:32: error: expected type 'fn (anytype) void', found 'fn (u8) void'
// :28:32: note: non-generic function cannot cast into a generic function
// :32:40: error: expected type 'fn (u8, comptime u8) void', found 'fn (comptime u8, u8) void'
// :32:40: note: comptime parameter 0 cannot cast into a non-comptime parameter
// :36:28: error: expected type 'fn (*u8) void', found 'fn (noalias *u8) void'
// :36:28: note: noalias parameter 0 cannot cast into a regular parameter
// :40:40: error: expected type 'fn (u8) callconv(.c) void', found 'fn (u8, ...) callconv(.c) void'
// :40:40: note: variadic function cannot cast into a non-variadic function
// :44:28: error: expected type '*fn (u8) void', found '*const fn (u8) void'
// :44:28: note: cast discards const qualifier
