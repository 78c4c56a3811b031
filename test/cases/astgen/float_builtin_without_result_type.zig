const a = @sqrt(@floatFromInt(1));
const b = @floor(@floatFromInt(1));
const c: f32 = @abs(@floatFromInt(1));

// error
// command=ast-check
//
// :1:17: error: @floatFromInt must have a known result type
// :1:17: note: use @as to provide explicit result type
// :2:18: error: @floatFromInt must have a known result type
// :2:18: note: use @as to provide explicit result type
// :3:21: error: @floatFromInt must have a known result type
// :3:21: note: use @as to provide explicit result type
