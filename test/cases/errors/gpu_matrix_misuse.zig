const gpu = @import("gpu");
const Tile = gpu.matrix.Tile;

var slot: u32 addrspace(.shared) = undefined;

inline fn multiply(comptime Left: type, comptime Right: type, comptime Sum: type) void {
    _ = gpu.matrix.mulAdd(@as(Left, undefined), @as(Right, undefined), @as(Sum, undefined));
}

export fn element() callconv(.kernel) void {
    _ = Tile(.sum, f64);
}
export fn wideFactor() callconv(.kernel) void {
    _ = Tile(.left, f32);
}
export fn roles() callconv(.kernel) void {
    multiply(Tile(.right, f16), Tile(.left, f16), Tile(.sum, f32));
}
export fn mixed() callconv(.kernel) void {
    multiply(Tile(.left, f16), Tile(.right, i8), Tile(.sum, f32));
}
export fn sum() callconv(.kernel) void {
    multiply(Tile(.left, i8), Tile(.right, i8), Tile(.sum, f32));
}
export fn pointer(from: [*]const f32) callconv(.kernel) void {
    _ = Tile(.left, f16).load(from, 16, .row_major);
}
export fn shape() callconv(.kernel) void {
    _ = Tile(.sum, i32).splat(0).convert(.left, i8);
}
export fn toInteger() callconv(.kernel) void {
    _ = Tile(.sum, f32).splat(0).convert(.sum, i32);
}
export fn destination(to: *u32) callconv(.kernel) void {
    gpu.copyAsync(to, to);
}
export fn source() callconv(.kernel) void {
    gpu.copyAsync(&slot, &slot);
}

// error
// target=amdgcn-amdhsa,nvptx64-cuda
//
// copies.zig: error: expected a pointer to one variable in shared memory, found '*u32'
// copies.zig: note: called at comptime here
// :35:18: note: called inline here
// copies.zig: error: expected a pointer to one 'u32' in global memory, found '*addrspace(.shared) u32'
// copies.zig: note: called at comptime here
// :38:18: note: called inline here
// matrix.zig: error: expected tiles with the roles .left, .right and .sum, found .right, .left and .sum
// matrix.zig: note: called at comptime here
// :7:26: note: called inline here
// :17:13: note: called inline here
// matrix.zig: error: cannot multiply tiles of 'f16' and 'i8'
// matrix.zig: note: called at comptime here
// :7:26: note: called inline here
// :20:13: note: called inline here
// matrix.zig: error: products of 'i8' need a sum of 'i32', found 'f32'
// matrix.zig: note: called at comptime here
// :7:26: note: called inline here
// :23:13: note: called inline here
// element.zig: error: a tile cannot hold 'f64'
// tile.zig: note: called at comptime here
// :11:13: note: called at comptime here
// element.zig: error: cannot convert a tile of floats to 'i32'
// tile.zig: note: called inline here
// :32:41: note: called inline here
// memory.zig: error: expected a pointer to 'f16', found '[*]const f32'
// memory.zig: note: called at comptime here
// tile.zig: note: called inline here
// :26:30: note: called inline here
// tile.zig: error: a factor must have elements of 8 or 16 bits, found 'f32'
// :14:13: note: called at comptime here
// tile.zig: error: cannot convert between tiles of different shapes; a factor of 8-bit elements has a depth of 32
// :29:41: note: called inline here
