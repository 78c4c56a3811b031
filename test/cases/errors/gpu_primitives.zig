extern fn @"kzig.teleport"() void;
extern fn @"kzig.ballot"(condition: u32) u64;
extern fn @"kzig.work_group_count"(dimension: u32) u32;
extern fn @"kzig.template"(text: []const u8) u32;
extern fn @"kzig.atomic_rmw"(pointer: *f32, op: u32, operand: f32, order: u32, scope: u32) f32;

export fn unknown() callconv(.kernel) void {
    @"kzig.teleport"();
}
export fn signature() callconv(.kernel) void {
    _ = @"kzig.ballot"(1);
}
export fn variable(n: u32) callconv(.kernel) void {
    _ = @"kzig.work_group_count"(n);
}
export fn range() callconv(.kernel) void {
    _ = @"kzig.work_group_count"(3);
}
export fn template(text: []const u8) callconv(.kernel) void {
    _ = @"kzig.template"(text);
}
export fn bitwise(x: *f32) callconv(.kernel) void {
    _ = @"kzig.atomic_rmw"(x, 3, 1, 1, 1);
}
export fn unordered(x: *f32) callconv(.kernel) void {
    _ = @"kzig.atomic_rmw"(x, 1, 1, 0, 1);
}

// error
// target=amdgcn-amdhsa,nvptx64-cuda
//
// :8:21: error: kzig has no primitive named 'kzig.teleport'
// :11:23: error: primitive 'kzig.ballot' cannot have type 'fn (u32) callconv(.c) u64'
// :2:8: note: function declared here
// :14:34: error: unable to resolve comptime value
// :14:34: note: this argument of a primitive must be comptime-known
// :17:34: error: this argument of a primitive must be at most 2, found 3
// :20:26: error: unable to resolve comptime value
// :20:26: note: a template must be comptime-known
// :23:27: error: type 'f32' does not have this atomic operation
// :26:27: error: atomic ordering must not be unordered
