export fn entry() callconv(.naked) void {
    return;
}

// error
//
// :2:5: error: cannot return from naked function
// :2:5: note: can only return using assembly
