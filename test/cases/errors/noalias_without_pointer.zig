comptime {
    _ = fn (noalias u8) void;
}

// error
//
// :2:21: error: non-pointer parameter declared noalias
