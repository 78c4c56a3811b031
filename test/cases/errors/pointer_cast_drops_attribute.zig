export fn constness(p: *const u32) *u8 {
    return @ptrCast(p);
}

export fn volatility(p: *volatile u32) *u8 {
    return @ptrCast(p);
}

export fn alignment(p: *u8) *u32 {
    return @ptrCast(p);
}

export fn space(p: *u32) *addrspace(.gs) u8 {
    return @ptrCast(p);
}

// error
//
// :2:12: error: @ptrCast discards const qualifier
// :2:12: note: use @constCast to discard const qualifier
// :6:12: error: @ptrCast discards volatile qualifier
// :6:12: note: use @volatileCast to discard volatile qualifier
// :10:12: error: @ptrCast increases pointer alignment
// :10:21: note: '*u8' has alignment '1'
// :10:12: note: '*u32' has alignment '4'
// :10:12: note: use @alignCast to assert pointer alignment
// :14:12: error: @ptrCast changes pointer address space
// :14:21: note: '*u32' has address space 'generic'
// :14:12: note: '*addrspace(.gs) u8' has address space 'gs'
// :14:12: note: use @addrSpaceCast to cast pointer address space
