extern fn @"llvm.amdgcn.wave.id"() u32;

export fn k(o: *u32) callconv(.kernel) void {
    o.* = @"llvm.amdgcn.wave.id"();
}

// error
// flags=-femit-asm=/dev/null
// target=amdgcn-amdhsa
//
// :4:33: error: the target's chip has no instruction for 'llvm.amdgcn.wave.id'
