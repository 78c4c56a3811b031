var a: u8 linksection("a\x00") = 1;

comptime {
    _ = &a;
}

// error
//
// :1:23: error: linksection cannot contain null bytes
