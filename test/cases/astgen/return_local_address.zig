fn f() *u8 {
    var a: u8 = 1;
    return &a;
}

// error
// command=ast-check
//
// :3:13: error: returning address of expired local variable 'a'
// :2:9: note: declared runtime-known here
