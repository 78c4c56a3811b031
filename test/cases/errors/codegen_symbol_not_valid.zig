export fn @"\x01start"() void {}

// error
// flags=-femit-asm=/dev/null
//
// :1:8: error: "\x01start" cannot be the name of a symbol
