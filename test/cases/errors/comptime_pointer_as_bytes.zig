const target: u8 = 0;

comptime {
    var bytes: [8]u8 align(8) = undefined;
    const slot: **const u8 = @ptrCast(&bytes);
    slot.* = &target;
}

comptime {
    var pointer = &target;
    const first: *u8 = @ptrCast(&pointer);
    first.* = 1;
}

// error
//
// :6:9: error: unable to store a pointer in memory of type '[8]u8' at comptime
// :12:10: error: unable to overwrite part of a pointer at comptime
