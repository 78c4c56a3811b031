export fn discardsConst(from: *const *const u8) void {
    _ = @as(*u8, from.*);
}

export fn discardsVolatile(from: *const *volatile u8) void {
    _ = @as(*u8, from.*);
}

export fn mayBeNull(from: *const *allowzero u8) void {
    _ = @as(*u8, from.*);
}

export fn otherSpace(from: *const *addrspace(.gs) u8) void {
    _ = @as(*u8, from.*);
}

export fn lessAligned(from: *const *align(1) u32) void {
    _ = @as(*u32, from.*);
}

export fn otherPointee(from: *const *u16) void {
    _ = @as(*u8, from.*);
}

export fn otherForm(from: *const *u8) void {
    _ = @as([*]u8, from.*);
}

export fn intoPackedValue(from: *const *align(1:0:1) u3) void {
    _ = @as(*u3, from.*);
}

export fn otherBits(from: *const *align(1:0:1) u3) void {
    _ = @as(*align(1:1:1) u3, from.*);
}

export fn gainsSentinel(from: *const [*]u8) void {
    _ = @as([*:0]u8, from.*);
}

export fn otherSentinel(from: *const [*:1]u8) void {
    _ = @as([*:0]u8, from.*);
}

// error
//
// :2:22: error: expected type '*u8', found '*const u8'
// :2:22: note: cast discards const qualifier
// :6:22: error: expected type '*u8', found '*volatile u8'
// :6:22: note: cast discards volatile qualifier
// :10:22: error: expected type '*u8', found '*allowzero u8'
// :10:22: note: '*allowzero u8' could have null values which are illegal in type '*u8'
// :14:22: error: expected type '*u8', found '*addrspace(.gs) u8'
// :14:22: note: address space 'gs' cannot cast into address space 'generic'
// :18:23: error: expected type '*u32', found '*align(1) u32'
// :18:23: note: pointer alignment '1' cannot cast into pointer alignment '4'
// :22:22: error: expected type '*u8', found '*u16'
// :22:22: note: pointer type child 'u16' cannot cast into pointer type child 'u8'
// :22:22: note: unsigned 8-bit int cannot represent all possible unsigned 16-bit values
// :26:24: error: expected type '[*]u8', found '*u8'
// :26:24: note: a single pointer cannot cast into a many pointer
// :30:22: error: expected type '*u3', found '*align(1:0:1) u3'
// :30:22: note: pointer host size '1' cannot cast into pointer host size '0'
// :34:35: error: expected type '*align(1:1:1) u3', found '*align(1:0:1) u3'
// :34:35: note: pointer bit offset '0' cannot cast into pointer bit offset '1'
// :38:26: error: expected type '[*:0]u8', found '[*]u8'
// :38:26: note: destination pointer requires '0' sentinel
// :42:26: error: expected type '[*:0]u8', found '[*:1]u8'
// :42:26: note: pointer sentinel '1' cannot cast into pointer sentinel '0'
