export fn function_name() callconv(.kernel) void {}
export fn inlined_at() callconv(.c) void {}
export var WARP_SZ: u32 = 0;
export const A7: u32 = 0;
export var @"$L__BB0_1": u32 = 0;

// These are free: ptxas tells instructions by their position, and nothing here refers to `param1`.
export fn add() callconv(.kernel) void {}
export var ret: u32 = 0;
export var param1: u32 = 0;

// error
// target=nvptx64-cuda
// flags=-femit-asm=/dev/null
//
// :1:8: error: symbol 'function_name' has a name that PTX reserves
// :2:8: error: symbol 'inlined_at' has a name that PTX reserves
// :3:8: error: symbol 'WARP_SZ' has a name that PTX reserves
// :4:8: error: symbol 'A7' has a name that PTX reserves
// :5:8: error: symbol '$L__BB0_1' has a name that PTX reserves
