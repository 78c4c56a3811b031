fn f(a: u8) u8 {
    _ = a;
    return a;
}

// error
// command=ast-check
//
// :2:9: error: pointless discard of function parameter
// :3:12: note: used here
