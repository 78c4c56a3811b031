const Color = enum {
    red,
    green,
};
const Open = enum(u8) { none, _ };
const Flags = packed struct { on: bool };

export fn missingInteger(x: *u2) void {
    switch (x.*) {
        0...2 => {},
    }
}

export fn missingPackedValue(x: *Flags) void {
    switch (x.*) {
        .{ .on = true } => {},
    }
}

export fn missingTag(x: *Color) void {
    switch (x.*) {
        .red => {},
    }
}

export fn missingError(x: *error{ A, B }) void {
    switch (x.*) {
        error.A => {},
    }
}

export fn missingUnnamed(x: *Open) void {
    switch (x.*) {
        .none => {},
    }
}

export fn missingElse(x: *anyerror) void {
    switch (x.*) {
        error.A => {},
    }
}

export fn missingElseForType() void {
    switch (u8) {
        u8 => {},
    }
}

export fn uselessElse(x: *bool) void {
    switch (x.*) {
        false, true => {},
        else => {},
    }
}

export fn uselessErrorElse(x: *error{A}) void {
    switch (x.*) {
        error.A => {},
        else => {},
    }
}

export fn uselessNamedElse(x: *Open) void {
    switch (x.*) {
        .none => {},
        else => {},
        _ => {},
    }
}

export fn uselessUnderscore(x: *Color) void {
    switch (x.*) {
        .red, .green => {},
        _ => {},
    }
}

// error
//
// :9:5: error: switch must handle all possibilities
// :15:5: error: switch must handle all possibilities
// :21:5: error: switch must handle all possibilities
// :3:5: note: unhandled enumeration value: 'green'
// :1:15: note: enum 'switch_coverage.Color' declared here
// :27:5: error: switch must handle all possibilities
// :27:5: note: unhandled error value: 'error.B'
// :33:5: error: switch on non-exhaustive enum must include 'else' or '_' prong or both
// :39:5: error: else prong required when switching on type 'anyerror'
// :45:5: error: else prong required when switching on type 'type'
// :53:14: error: unreachable else prong; all cases already handled
// :60:14: error: unreachable else prong; all cases already handled
// :67:14: error: unreachable else prong; all explicit cases already handled
// :73:5: error: '_' prong only allowed when switching on non-exhaustive enums
// :75:9: note: '_' prong here
// :73:5: note: consider using 'else'
