export fn f() void {
    asm volatile ("nop");
    asm volatile ("frobnicate");
}

// error
// flags=-femit-asm=/dev/null
// target=x86_64-linux
//
// :3:5: error: invalid assembly: invalid instruction mnemonic 'frobnicate'
