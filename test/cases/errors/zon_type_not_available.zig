comptime {
    _ = @as([]u8, @import("support/settings.zon"));
}

comptime {
    _ = @as([*]const u8, @import("support/settings.zon"));
}

comptime {
    _ = @as([*c]const u8, @import("support/settings.zon"));
}

comptime {
    _ = @as(?*const ?u8, @import("support/settings.zon"));
}

comptime {
    _ = @as(struct { size: anyerror }, @import("support/settings.zon"));
}

// error
//
// :2:27: error: type '[]u8' is not available in ZON
// :2:27: note: ZON does not allow mutable pointers
// :6:34: error: type '[*]const u8' is not available in ZON
// :6:34: note: ZON does not allow many-pointers
// :10:35: error: type '[*c]const u8' is not available in ZON
// :10:35: note: ZON does not allow C pointers
// :14:34: error: type '?*const ?u8' is not available in ZON
// :14:34: note: ZON does not allow nested optionals
// :18:48: error: type 'anyerror' is not available in ZON
