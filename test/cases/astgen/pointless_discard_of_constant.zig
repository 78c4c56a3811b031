fn f() u8 {
    const a = 1;
    _ = a;
    return a;
}

// error
// command=ast-check
//
// :3:9: error: pointless discard of local constant
// :4:12: note: used here
