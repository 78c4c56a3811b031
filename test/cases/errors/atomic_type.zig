const Record = struct { a: u8 };
const Color = enum(u8) { red, green };

export fn record(p: *Record) void {
    _ = @atomicLoad(Record, p, .seq_cst);
}

export fn wide(p: *u256) void {
    _ = @atomicLoad(u256, p, .seq_cst);
}

export fn exchangeFloat(p: *f32) void {
    _ = @cmpxchgWeak(f32, p, 1, 2, .seq_cst, .seq_cst);
}

export fn maskFloat(p: *f32) void {
    _ = @atomicRmw(f32, p, .And, 1, .seq_cst);
}

export fn addBool(p: *bool) void {
    _ = @atomicRmw(bool, p, .Add, true, .seq_cst);
}

export fn addEnum(p: *Color) void {
    _ = @atomicRmw(Color, p, .Add, .red, .seq_cst);
}

export fn addPointer(p: **u8) void {
    _ = @atomicRmw(*u8, p, .Add, p.*, .seq_cst);
}

export fn misaligned(p: *align(1) u32) void {
    _ = @atomicLoad(u32, p, .seq_cst);
}

// error
//
// :5:21: error: expected bool, integer, float, enum, packed struct, or pointer type; found 'atomic_type.Record'
// :1:16: note: struct declared here
// :9:21: error: expected 64-bit integer type or smaller; found 256-bit integer type
// :13:22: error: expected bool, integer, enum, packed struct, or pointer type; found 'f32'
// :17:29: error: @atomicRmw with float only allowed with .Xchg, .Add, .Sub, .Max, and .Min
// :21:30: error: @atomicRmw with bool only allowed with .Xchg
// :25:31: error: @atomicRmw with enum only allowed with .Xchg
// :29:29: error: @atomicRmw with pointer only allowed with .Xchg
// :33:26: error: expected type '*const u32', found '*align(1) u32'
// :33:26: note: pointer alignment '1' cannot cast into pointer alignment '4'
