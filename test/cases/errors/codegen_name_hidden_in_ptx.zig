export var k_param_0: u32 = 0;
export var func_retval0: u32 = 0;
extern var param0: u32;
export var retval0: u32 = 0;
export var __local_depot0: u32 = 0;
extern fn prototype_1() u32;
// No function is named `other`.
export var other_param_0: u32 = 0;

export fn k(out: *u32) callconv(.kernel) void {
    out.* = k_param_0 +% func_retval0 +% param0 +% retval0 +% __local_depot0 +% prototype_1() +% other_param_0;
}

// error
// target=nvptx64-cuda
// flags=-femit-asm=/dev/null
//
// :1:8: error: symbol 'k_param_0' has a name that means something else within functions in PTX
// :2:8: error: symbol 'func_retval0' has a name that means something else within functions in PTX
// :4:8: error: symbol 'retval0' has a name that means something else within functions in PTX
// :5:8: error: symbol '__local_depot0' has a name that means something else within functions in PTX
// :3:8: error: symbol 'param0' has a name that means something else within functions in PTX
// :6:8: error: symbol 'prototype_1' has a name that means something else within functions in PTX
