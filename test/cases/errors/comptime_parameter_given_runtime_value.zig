fn scaled(comptime factor: u8) u8 {
    return factor * 2;
}

export fn entry(factor: u8) u8 {
    return scaled(factor);
}

// error
//
// :6:19: error: unable to resolve comptime value
// :6:19: note: argument to comptime parameter must be comptime-known
// :1:20: note: parameter declared comptime here
