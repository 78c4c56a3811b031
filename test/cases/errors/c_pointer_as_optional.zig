const Point = extern struct {
    x: u8,

    fn reset(point: *Point) void {
        point.x = 0;
    }
};

export fn assigned(points: *[*c]Point) void {
    points.*.? = null;
}

export fn captured(points: *[*c]Point) void {
    if (points.*) |*inner| inner.* = null;
}

export fn called(point: [*c]Point) void {
    point.reset();
}

// error
//
// :10:13: error: expected optional type, found '[*c]c_pointer_as_optional.Point'
// :14:5: error: expected optional type, found '[*c]c_pointer_as_optional.Point'
// :18:11: error: no field or member function named 'reset' in '[*c]c_pointer_as_optional.Point'
