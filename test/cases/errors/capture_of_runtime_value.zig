export fn entry() void {
    const x = runtime(u8, 1);
    const S = struct {
        const y = x;
    };
    _ = S.y;
}

fn runtime(comptime T: type, value: T) T {
    return value;
}

// error
//
// :4:19: error: 'x' not accessible outside function scope
// :4:19: note: it is known only at run time, in the function that declares it
