const std = @import("std");
const assert = std.debug.assert;
const option = @import("gpu").option;

const Layout = enum { rows, columns };

comptime {
    assert(option(u32, "absent", 7) == 7);
    assert(option(i8, "signed", 0) == -128);
    assert(option(u16, "hex", 0) == 0xffff);
    assert(option(comptime_int, "huge", 0) == 100_000_000_000_000_000_000);
    assert(option(f32, "real", 0) == -1.5e-3);
    assert(option(comptime_float, "real", 0) == -1.5e-3);
    assert(option(f16, "signed", 0) == -128);
    assert(option(f64, "endless", 0) == std.math.inf(f64));
    assert(option(bool, "on", false) and !option(bool, "off", true));
    assert(option(Layout, "layout", .rows) == .columns);
    assert(std.mem.eql(u8, option([]const u8, "layout", ""), "columns"));
    assert(option([:0]const u8, "layout", "")[7] == 0);
    assert(option(?u16, "hex", null) == 0xffff);
    assert(option(?Layout, "layout", null) == .columns);
    assert(option(?comptime_int, "none", 1) == null);
    assert(option(?[]const u8, "none", "") == null);
    assert(option(?bool, "absent", null) == null);
}

// compile
// target=x86_64-linux,amdgcn-amdhsa
// flags=-Dsigned=-128 -Dhex=0xff_ff -Dhuge=100000000000000000000 -Dreal=-1.5e-3 -Dendless=inf -Don -Doff=false -Dlayout=columns -Dnone=null
