noinline fn f() void {}

export fn entry() void {
    @call(.always_inline, f, .{});
}

// error
//
// :4:5: error: inline call of noinline function
