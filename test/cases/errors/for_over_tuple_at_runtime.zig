export fn entry() void {
    for (.{ 1, 2 }) |item| _ = item;
}

// error
//
// :2:11: error: unable to resolve comptime value
// :2:11: note: tuple field index must be comptime-known
