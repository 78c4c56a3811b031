const Color = enum { red, green };
var global: u8 = 0;

export fn runtimeItem(x: *u8) void {
    switch (x.*) {
        global => {},
        else => {},
    }
}

export fn undefinedItem(x: *u8) void {
    switch (x.*) {
        undefined => {},
        else => {},
    }
}

export fn backwardsRange(x: *u8) void {
    switch (x.*) {
        3...1 => {},
        else => {},
    }
}

export fn rangeOfBools(x: *bool) void {
    switch (x.*) {
        false...true => {},
    }
}

export fn foreignError(x: *error{A}) void {
    switch (x.*) {
        error.A => {},
        error.B => unreachable,
    }
}

export fn repeatedTag(x: *Color) void {
    switch (x.*) {
        .red => {},
        .green, .red => {},
    }
}

export fn valueThenRange(x: *u8) void {
    switch (x.*) {
        3 => {},
        1...5 => {},
        else => {},
    }
}

export fn rangeThenValue(x: *u8) void {
    switch (x.*) {
        1...5 => {},
        3, 9 => {},
        else => {},
    }
}

export fn overlappingRanges(x: *u8) void {
    switch (x.*) {
        1...5 => {},
        3...7 => {},
        else => {},
    }
}

// error
//
// :6:9: error: unable to resolve comptime value
// :6:9: note: switch prong values must be comptime-known
// :13:9: error: use of undefined value here causes illegal behavior
// :20:10: error: range start value is greater than the end value
// :26:14: error: ranges not allowed when switching on type 'bool'
// :27:14: note: range here
// :34:9: error: expected type 'error{A}', found 'error{B}'
// :34:9: note: 'error.B' not a member of destination error set
// :41:18: error: duplicate switch value '.red'
// :40:10: note: previous value here
// :1:15: note: enum declared here
// :48:10: error: duplicate switch value '3'
// :47:9: note: previous value here
// :56:9: error: duplicate switch value '3'
// :55:10: note: previous value inside range here
// :64:10: error: duplicate switch ranges
// :63:10: note: overlaps with previous range here
// :63:10: note: ranges overlap from '3' to '5'
