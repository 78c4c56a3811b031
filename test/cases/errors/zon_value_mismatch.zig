const Color = enum { red, blue };

fn load(comptime Size: type, comptime Ratio: type, comptime Shade: type, comptime List: type) void {
    const Settings = struct { size: Size, ratio: Ratio, color: Shade, list: List, limit: f32 };
    _ = @as(Settings, @import("support/settings.zon"));
}

comptime {
    load(u8, f32, Color, [3]u8);
}

comptime {
    load(bool, f32, Color, [3]u8);
}

comptime {
    load(u16, u8, Color, [3]u8);
}

comptime {
    load(u16, f32, enum { red }, [3]u8);
}

comptime {
    load(u16, f32, Color, @Vector(2, u8));
}

comptime {
    load(u16, f32, Color, struct { u8, u8 });
}

comptime {
    load(u16, f32, Color, struct { u8, u8, u8, u8 });
}

comptime {
    _ = @as(struct { size: u16 }, @import("support/settings.zon"));
}

comptime {
    _ = @as(struct { comptime size: u16 = 1 }, @import("support/settings.zon"));
}

comptime {
    _ = @as(struct { size: u16, ratio: f32, color: Color, list: [3]u8, limit: f32, name: []const u8 }, @import("support/settings.zon"));
}

comptime {
    _ = @import("support/settings.zon");
}

// error
//
// settings.zon:1:2: error: missing field 'name'
// :45:112: note: imported here
// settings.zon:1:12: error: expected type 'bool'
// :5:31: note: imported here
// :13:9: note: called at comptime here
// settings.zon:1:12: error: type 'u8' cannot represent integer value '256'
// :5:31: note: imported here
// :9:9: note: called at comptime here
// settings.zon:1:12: error: value stored in comptime field does not match the default value of the field
// :41:56: note: imported here
// settings.zon:1:26: error: fractional component prevents float value '1.5' from coercion to type 'u8'
// :5:31: note: imported here
// :17:9: note: called at comptime here
// settings.zon:1:26: error: unexpected field 'ratio'
// :37:43: note: imported here
// settings.zon:1:41: error: enum zon_value_mismatch.comptime__enum_0 has no member named 'blue'
// :5:31: note: imported here
// :21:9: note: called at comptime here
// settings.zon:1:56: error: expected 2 vector elements; found 3
// :5:31: note: imported here
// :25:9: note: called at comptime here
// settings.zon:1:56: error: missing tuple field with index 3
// :5:31: note: imported here
// :33:9: note: called at comptime here
// settings.zon:1:64: error: index 2 outside tuple of length 2
// :5:31: note: imported here
// :29:9: note: called at comptime here
// settings.zon:1:78: error: infinity requires a known result type
// :49:17: note: imported here
