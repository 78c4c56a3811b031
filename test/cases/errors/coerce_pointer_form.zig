export fn constArrayToSlice(from: *const *const [2]u8) void {
    _ = @as([]u8, from.*);
}

export fn arrayWithoutSentinel(from: *const *[2]u8) void {
    _ = @as([:0]u8, from.*);
}

export fn sliceWithoutSentinel(from: *const []u8) void {
    _ = @as([*]u8, from.*);
}

export fn runtimeLength(from: *const []u8) void {
    _ = @as(*[2]u8, from.*);
}

export fn otherLength() void {
    _ = @as(*const [3]u8, @as([]const u8, "ab"));
}

export fn undefinedLength() void {
    _ = @as(*const [2]u8, @as([]const u8, undefined));
}

export fn mutableTuple(from: *const *struct { u8, u8 }) void {
    _ = @as([]u8, from.*);
}

export fn constTuple(from: *const *const struct { u8, u8 }) void {
    _ = @as([]u8, from.*);
}

export fn nullCPointer() void {
    _ = @as(*u8, @as([*c]u8, null));
}

export fn wideAddress(from: *const u128) void {
    _ = @as([*c]u8, from.*);
}

export fn erasesDoublePointer(from: *const **u8) void {
    _ = @as(*anyopaque, from.*);
}

export fn erasesSlice(from: *const []u8) void {
    _ = @as(*anyopaque, from.*);
}

// error
//
// :2:23: error: expected type '[]u8', found '*const [2]u8'
// :2:23: note: cast discards const qualifier
// :6:25: error: expected type '[:0]u8', found '*[2]u8'
// :6:25: note: destination pointer requires '0' sentinel
// :10:24: error: expected type '[*]u8', found '[]u8'
// :14:25: error: coercion from slice to array pointer type '*[2]u8' requires length to be known at compile-time
// :18:27: error: slice of length 2 cannot cast into array pointer type '*const [3]u8'
// :18:27: note: length of slice must match length of array type
// :22:27: error: slice with undefined length cannot cast into array pointer type '*const [2]u8'
// :22:27: note: length of slice must be defined and match length of array type
// :26:23: error: cannot cast pointer to tuple to '[]u8'
// :26:23: note: pointers to tuples can only coerce to constant pointers
// :30:23: error: expected type '[]u8', found '*const struct { u8, u8 }'
// :30:23: note: cast discards const qualifier
// :34:18: error: null pointer casted to type '*u8'
// :38:25: error: expected type '[*c]u8', found 'u128'
// :38:25: note: unsigned 64-bit int cannot represent all possible unsigned 128-bit values
// :42:29: error: expected type '*anyopaque', found '**u8'
// :42:29: note: cannot implicitly cast double pointer '**u8' to anyopaque pointer '*anyopaque'
// :46:29: error: expected type '*anyopaque', found '[]u8'
// :46:29: note: cannot implicitly cast slice '[]u8' to anyopaque pointer '*anyopaque'
// :46:29: note: consider using '.ptr'
