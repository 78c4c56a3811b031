threadlocal var own: u32 = 0;

export fn k(out: *u32) callconv(.kernel) void {
    out.* = own;
}

// error
// flags=-femit-asm=/dev/null
// target=nvptx64-cuda
//
// :1:13: error: nvptx64 has no global variables that are private to an item
