export fn @"llvm.trap"() void {}

// error
// flags=-femit-asm=/dev/null
//
// :1:8: error: 'llvm.trap' names an LLVM intrinsic, which can only be called directly
