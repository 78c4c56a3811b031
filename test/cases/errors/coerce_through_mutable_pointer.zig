export fn wouldStoreConst(from: *const **u8) void {
    _ = @as(**const u8, from.*);
}

export fn wouldStoreVolatile(from: *const **u8) void {
    _ = @as(**volatile u8, from.*);
}

export fn wouldStoreNull(from: *const **u8) void {
    _ = @as(*?*u8, from.*);
}

export fn wouldStoreMisaligned(from: *const **align(8) u32) void {
    _ = @as(**u32, from.*);
}

export fn wouldStoreUnterminated(from: *const *[*:0]u8) void {
    _ = @as(*[*]u8, from.*);
}

export fn wouldStoreAnyError(from: *const *error{A}) void {
    _ = @as(*anyerror, from.*);
}

// error
//
// :2:29: error: expected type '**const u8', found '**u8'
// :2:29: note: pointer type child '*u8' cannot cast into pointer type child '*const u8'
// :2:29: note: mutable '*const u8' would allow illegal const pointers stored to type '*u8'
// :6:32: error: expected type '**volatile u8', found '**u8'
// :6:32: note: pointer type child '*u8' cannot cast into pointer type child '*volatile u8'
// :6:32: note: mutable '*volatile u8' would allow illegal volatile pointers stored to type '*u8'
// :10:24: error: expected type '*?*u8', found '**u8'
// :10:24: note: pointer type child '*u8' cannot cast into pointer type child '?*u8'
// :10:24: note: mutable '?*u8' would allow illegal null values stored to type '*u8'
// :14:24: error: expected type '**u32', found '**align(8) u32'
// :14:24: note: pointer type child '*align(8) u32' cannot cast into pointer type child '*u32'
// :14:24: note: pointer alignment '8' cannot cast into pointer alignment '4'
// :18:25: error: expected type '*[*]u8', found '*[*:0]u8'
// :18:25: note: pointer type child '[*:0]u8' cannot cast into pointer type child '[*]u8'
// :18:25: note: pointer sentinel '0' cannot cast into pointer sentinel 'unreachable'
// :22:28: error: expected type '*anyerror', found '*error{A}'
// :22:28: note: pointer type child 'error{A}' cannot cast into pointer type child 'anyerror'
// :22:28: note: global error set cannot cast into a smaller set
