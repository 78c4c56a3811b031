fn f() void {
    const u8 = 1;
}

// error
// command=ast-check
//
// :2:11: error: name shadows primitive 'u8'
// :2:11: note: consider using @"u8" to disambiguate
