const Pair = struct { a: u32, b: u32 };

comptime {
    const words = [2]u32{ 1, 2 };
    const pair: *const Pair = @ptrCast(&words);
    _ = pair.*;
}

comptime {
    var pair: Pair = .{ .a = 1, .b = 2 };
    const bytes: *[8]u8 = @ptrCast(&pair);
    bytes.* = @splat(0);
}

comptime {
    const lanes: @Vector(4, u8) = .{ 1, 2, 3, 4 };
    const bytes: *const [4]u8 = @ptrCast(&lanes);
    _ = bytes.*;
}

comptime {
    const failure: anyerror = error.Failed;
    const code: *const u16 = @ptrCast(&failure);
    _ = code.*;
}

comptime {
    const T: type = u8;
    const number: *const comptime_int = @ptrCast(&T);
    _ = number.*;
}

// error
//
// :6:13: error: comptime dereference requires 'comptime_access_without_defined_layout.Pair' to have a well-defined layout
// :1:14: note: struct declared here
// :12:10: error: comptime dereference requires 'comptime_access_without_defined_layout.Pair' to have a well-defined layout
// :1:14: note: struct declared here
// :18:14: error: comptime dereference requires '@Vector(4, u8)' to have a well-defined layout
// :24:13: error: comptime dereference requires 'anyerror' to have a well-defined layout
// :30:15: error: comptime dereference requires 'comptime_int' to have a well-defined layout
