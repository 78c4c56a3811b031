comptime {
    const bytes = [2]u8{ 1, 2 };
    const many: [*]const u8 = &bytes;
    _ = many[2];
}

comptime {
    const bytes = [2]u8{ 1, 2 };
    const word: *align(1) const u32 = @ptrCast(&bytes);
    _ = word.*;
}

comptime {
    var bytes = [2]u8{ 1, 2 };
    const many: [*]u8 = &bytes;
    many[2] = 1;
}

// error
//
// :4:13: error: dereference of '*const u8' exceeds bounds of containing decl of type '[2]u8'
// :10:13: error: dereference of '*align(1) const u32' exceeds bounds of containing decl of type '[2]u8'
// :16:9: error: dereference of '*u8' exceeds bounds of containing decl of type '[2]u8'
