const a = 1 << @intCast(1);
const b = 1 <<| @intCast(1);
fn f() void { b <<|= @intCast(1); }

// error
// command=ast-check
//
// :2:17: error: @intCast must have a known result type
// :2:17: note: use @as to provide explicit result type
// :3:22: error: @intCast must have a known result type
// :3:22: note: use @as to provide explicit result type
