extern var a: u3;

export fn entry() void {
    _ = a;
}

// error
//
// :1:15: error: extern variable cannot have type 'u3'
// :1:15: note: only integers with 0 or power of two bits are extern compatible
