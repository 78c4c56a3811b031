const gpu = @import("gpu");

export fn bitwise(x: *f32) callconv(.kernel) void {
    x.* = gpu.waveReduce(.Xor, x.*);
}
export fn sum(x: *bool) callconv(.kernel) void {
    x.* = gpu.groupScan(.Add, x.*);
}
export fn literal(x: *u32) callconv(.kernel) void {
    x.* = gpu.waveScan(.Add, 1);
}
export fn relaxed() callconv(.kernel) void {
    gpu.fence(.group, .monotonic);
}
export fn constant(x: *const u32) callconv(.kernel) void {
    _ = gpu.atomicRmw(u32, x, .Add, 1, .monotonic, .group);
}
export fn sizeless() callconv(.kernel) void {
    _ = gpu.dynamicShared(void);
}
export fn aligned() callconv(.kernel) void {
    _ = gpu.dynamicShared(struct { x: u8 align(64) });
}
export fn few() callconv(.kernel) void {
    gpu.print("{} {}", .{1});
}
export fn unused() callconv(.kernel) void {
    gpu.print("{}", .{ 1, 2 });
}
export fn specifier(x: f32) callconv(.kernel) void {
    gpu.print("{s}", .{x});
}

// error
// target=amdgcn-amdhsa,nvptx64-cuda
//
// memory.zig: error: a fence's atomic ordering must be acquire or stricter
// :13:14: note: called inline here
// memory.zig: error: expected type '*u32', found '*const u32'
// memory.zig: note: cast discards const qualifier
// :16:22: note: called inline here
// memory.zig: error: dynamic shared memory cannot hold 'void', which has no size
// :19:26: note: called inline here
// memory.zig: error: dynamic shared memory is aligned to 16 bytes, which is too little for 'gpu_module_misuse.aligned__struct_0'
// :22:26: note: called inline here
// print.zig: error: too few arguments
// print.zig: note: called at comptime here
// print.zig: error: unused argument in '{}'
// print.zig: note: called at comptime here
// print.zig: error: gpu.print cannot show type 'f32' as '{s}'
// print.zig: note: called at comptime here
// reduction.zig: error: a bitwise reduction needs integers or bools, found 'f32'
// reduction.zig: note: called inline here
// :4:25: note: called inline here
// reduction.zig: error: '.Add' needs integers or floats, found 'bool'
// reduction.zig: note: called inline here
// reduction.zig: error: expected a bool, a number of fixed width or a vector, found 'comptime_int'
// reduction.zig: note: called inline here
// :10:23: note: called inline here
