const Absent = struct { field: 1 };
const Failed = struct { field: u8 = 300 };

comptime {
    _ = @as(?Absent, null);
}

comptime {
    _ = &@as(anyerror!Failed, error.Failed);
}

// error
//
// :1:32: error: expected type 'type', found 'comptime_int'
// :2:37: error: type 'u8' cannot represent integer value '300'
