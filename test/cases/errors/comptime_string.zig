var buffer = "text".*;

export fn mutable() void {
    @compileError(&buffer);
}

export fn huge() void {
    @compileError(&@as([1 << 40]u8, @splat('a')));
}

// error
//
// :4:19: error: unable to resolve comptime value
// :4:19: note: the string must be comptime-known
// :8:19: error: string of 1099511627776 bytes is too long
