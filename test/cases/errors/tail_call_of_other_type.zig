fn f(_: u8) void {}

export fn entry() void {
    @call(.always_tail, f, .{1});
}

// error
//
// :4:5: error: unable to perform tail call: type of function being called 'fn (u8) void' does not match type of calling function 'fn () callconv(.c) void'
