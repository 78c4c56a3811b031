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
//
// :6:15: error: the value of '-Dlarge=100000' is not of type 'u8'
// :6:15: note: expected an integer from 0 to 255
// :9:15: error: the value of '-Dlarge=100000' is not of type 'f16'
// :9:15: note: the number is too large
// :12:15: error: the value of '-Dlarge=100000' is not of type 'bool'
// :12:15: note: expected true or false
// :15:15: error: the value of '-Dword=colums' is not of type 'f32'
// :18:15: error: the value of '-Dword=colums' is not of type 'option_value_of_another_type.Layout'
// :3:16: note: the enum has no field 'colums' (did you mean 'columns'?)
// :21:18: error: the value of '-Dword=colums' is not of type 'u32'
