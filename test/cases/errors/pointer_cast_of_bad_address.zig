var global: u32 = 0;

comptime {
    _ = @as(*u32, @alignCast(@as(*align(1) u32, @ptrFromInt(3))));
}

comptime {
    _ = @as(*u8, @ptrCast(@as(?*u8, null)));
}

comptime {
    _ = @as(*u8, @ptrCast(@as(*u32, undefined)));
}

comptime {
    _ = @as(*u32, @ptrFromInt(3));
}

comptime {
    _ = @as(*u32, @ptrFromInt(0));
}

comptime {
    _ = @as([]u32, @ptrFromInt(4));
}

comptime {
    _ = @intFromPtr(&global);
}

// error
//
// :4:30: error: pointer address 0x3 is not aligned to 4 bytes
// :8:27: error: null pointer casted to type '*u8'
// :12:27: error: use of undefined value here causes illegal behavior
// :16:31: error: pointer type '*u32' requires aligned address
// :20:31: error: pointer type '*u32' does not allow address zero
// :24:20: error: integer cannot be converted to slice type '[]u32'
// :24:20: note: slice length cannot be inferred from address
// :28:9: error: unable to evaluate comptime expression
// :28:21: note: operation is runtime due to this operand
// :28:9: note: 'comptime' keyword forces comptime evaluation
