export fn f() callconv(.{ .riscv64_lp64_v = .{} }) void {}

// error
// flags=-femit-asm=/dev/null
// target=riscv64-linux
//
// :1:8: error: calling convention 'riscv64_lp64_v' is not supported
