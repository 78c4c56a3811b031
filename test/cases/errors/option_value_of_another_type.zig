const option = @import("gpu").option;

const Layout = enum { rows, columns };

comptime {
    _ = option(u8, "large", 0);
}
comptime {
    _ = option(f16, "large", 0);
}
comptime {
    _ = option(bool, "large", false);
}
comptime {
    _ = option(?f32, "word", null);
}
comptime {
    _ = option(Layout, "word", .rows);
}
export fn f() u32 {
    return option(u32, "word", 0);
}

// error
// flags=-Dlarge=100000 -Dword=colums
