fn f(a: u8) void {
    _ = struct {
        const a = 2;
    };
}

// error
// command=ast-check
//
// :3:15: error: declaration 'a' shadows function parameter from outer scope
// :1:6: note: previous declaration here
