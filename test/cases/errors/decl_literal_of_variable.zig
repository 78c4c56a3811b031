const Point = struct {
    x: u8,

    var cursor: Point = .{ .x = 0 };
    var make: *const fn () Point = undefined;
};

export fn read() u8 {
    const point: Point = .cursor;
    return point.x;
}

export fn called() u8 {
    const point: Point = .make();
    return point.x;
}

// error
//
// :9:27: error: unable to resolve comptime value
// :9:27: note: decl literal must be comptime-known
// :14:27: error: unable to resolve comptime value
// :14:27: note: decl literal must be comptime-known
