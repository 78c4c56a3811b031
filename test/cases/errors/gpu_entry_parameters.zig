const gpu = @import("gpu");

export fn float(_: gpu.GroupThreadId(f32)) callconv(.kernel) void {}
export fn long(_: gpu.GroupId(@Vector(4, u32))) callconv(.kernel) void {}
export fn signed(_: gpu.DispatchThreadId(@Vector(2, i32))) callconv(.kernel) void {}

const Mixed = struct { at: gpu.GroupIndex, n: u32 };
export fn mixed(_: Mixed) callconv(.kernel) void {}
export fn array(_: [2]gpu.GroupIndex) callconv(.kernel) void {}

export fn single() callconv(gpu.kernel(.{ 1, 1, 1 })) void {}
export fn empty() callconv(gpu.kernel(.{ 8, 0, 1 })) void {}

// error
// target=amdgcn-amdhsa,nvptx64-cuda
//
// entry.zig: error: a group size of 1, 1, 1 cannot be fixed; use 'callconv(.kernel)' and choose it at launch
// :11:39: note: called at comptime here
// entry.zig: error: 'DispatchThreadId' takes u32 or a vector of 2 or 3 u32, found '@Vector(2, i32)'
// entry.zig: note: called at comptime here
// :5:41: note: called at comptime here
// entry.zig: error: 'GroupId' takes u32 or a vector of 2 or 3 u32, found '@Vector(4, u32)'
// entry.zig: note: called at comptime here
// :4:30: note: called at comptime here
// entry.zig: error: 'GroupThreadId' takes u32 or a vector of 2 or 3 u32, found 'f32'
// entry.zig: note: called at comptime here
// :3:37: note: called at comptime here
// :8:20: error: a kernel's parameter cannot mix 'gpu.entry.GroupIndex' with field 'n' of type 'u32'
// :8:20: note: the compiler fills in a struct only if all of its fields are positions
// :7:15: note: struct declared here
// :9:20: error: 'gpu.entry.GroupIndex' must be a kernel's parameter or a field of one, but here it is in '[2]gpu.entry.GroupIndex'
// :12:38: error: a kernel's group size must be at least 1 in each dimension
