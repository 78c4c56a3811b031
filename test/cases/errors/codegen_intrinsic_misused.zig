extern fn @"llvm.nvvm.read.ptx.sreg.tid.x"() u32;
extern fn @"llvm.no.such"() void;
extern fn @"llvm.amdgcn.workitem.id.x"() u64;
extern fn @"llvm.amdgcn.s.sleep"(u32) void;

export fn otherTarget(o: *u32) callconv(.kernel) void {
    o.* = @"llvm.nvvm.read.ptx.sreg.tid.x"();
}
export fn unknown() callconv(.kernel) void {
    @"llvm.no.such"();
}
export fn wrongType(o: *u64) callconv(.kernel) void {
    o.* = @"llvm.amdgcn.workitem.id.x"();
}
export fn runTime(n: u32) callconv(.kernel) void {
    @"llvm.amdgcn.s.sleep"(n);
}

// error
// flags=-femit-asm=/dev/null
// target=amdgcn-amdhsa
//
// :7:43: error: intrinsic 'llvm.nvvm.read.ptx.sreg.tid.x' is not available on amdgcn
// :10:20: error: LLVM has no intrinsic named 'llvm.no.such'
// :13:39: error: intrinsic 'llvm.amdgcn.workitem.id.x' cannot have type 'fn () callconv(.c) u64'
// :16:27: error: argument 1 of intrinsic 'llvm.amdgcn.s.sleep' must be comptime-known
