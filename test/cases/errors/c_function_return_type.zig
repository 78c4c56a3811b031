export fn entry() anyerror!void {}

// error
//
// :1:27: error: return type 'anyerror!void' not allowed in function with calling convention 'x86_64_sysv'
// :1:27: note: type has no guaranteed in-memory representation
