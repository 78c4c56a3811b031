var bytes: [4]u8 = undefined;
var types: []type = undefined;

export fn noLength(to: [*]u8) void {
    @memset(to, 0);
}

export fn constant(to: *const [4]u8) void {
    @memset(to, 0);
}

export fn comptimeOnly() void {
    @memset(types, u8);
}

comptime {
    @memset(&bytes, 0);
}

// error
//
// :5:5: error: unknown @memset length
// :5:13: note: destination type '[*]u8' provides no length
// :9:13: error: cannot memset constant pointer
// :13:5: error: cannot store comptime-only element 'type' at runtime
// :13:13: note: operation is runtime due to destination pointer
// :17:5: error: unable to evaluate comptime expression
// :17:13: note: operation is runtime due to this operand
// :17:5: note: 'comptime' keyword forces comptime evaluation
