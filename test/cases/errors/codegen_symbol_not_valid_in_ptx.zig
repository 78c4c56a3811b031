export fn @"a b"() callconv(.kernel) void {}

// error
// flags=-femit-asm=/dev/null
// target=nvptx64-cuda
//
// :1:8: error: symbol "a b" is not valid on nvptx64, which allows only letters, digits, '_' and '$'
