var a: u8 linksection("") = 1;

comptime {
    _ = &a;
}

// error
//
// :1:23: error: linksection cannot be empty
