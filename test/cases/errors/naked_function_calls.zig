fn g() void {}

export fn entry() callconv(.naked) void {
    g();
}

// error
//
// :4:6: error: runtime call not allowed in naked function
