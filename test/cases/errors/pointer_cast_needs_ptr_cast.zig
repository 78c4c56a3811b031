var bytes: []u8 = undefined;
var flags: packed struct(u16) { low: u3, high: u13 } = undefined;

export fn element(p: *u32) *f32 {
    return @alignCast(p);
}

export fn form(p: *u32) [*]u32 {
    return @alignCast(p);
}

export fn sliceToMany() [*]u8 {
    return @alignCast(bytes);
}

export fn nullable(p: ?*u8) *u8 {
    return @alignCast(p);
}

export fn noSentinel(p: [*]u8) [*:0]u8 {
    return @alignCast(p);
}

export fn otherSentinel(p: [*:1]u8) [*:0]u8 {
    return @alignCast(p);
}

export fn host() *u13 {
    return @alignCast(&flags.high);
}

// error
//
// :5:12: error: pointer element type 'u32' cannot coerce into element type 'f32'
// :5:12: note: use @ptrCast to cast pointer element type
// :9:12: error: cannot implicitly convert single pointer to many pointer
// :9:12: note: use @ptrCast to change pointer size
// :13:12: error: cannot implicitly convert slice to many pointer
// :13:12: note: use 'ptr' field to convert slice to many pointer
// :17:12: error: '?*u8' could have null values which are illegal in type '*u8'
// :17:12: note: use @ptrCast to assert the pointer is not null
// :21:12: error: destination pointer requires '0' sentinel
// :21:12: note: use @ptrCast to cast pointer sentinel
// :25:12: error: pointer sentinel '1' cannot coerce into pointer sentinel '0'
// :25:12: note: use @ptrCast to cast pointer sentinel
// :29:12: error: pointer host size '2' cannot coerce into pointer host size '0'
// :29:12: note: use @ptrCast to cast pointer host size
