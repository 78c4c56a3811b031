const Color = enum(u8) { red, green };
var byte: u8 = 7;

pub fn main() void {
    switch (@as(*Color, @ptrCast(&byte)).*) {
        .red => {},
        .green => {},
    }
}

// panic
//
// switch on corrupt value
