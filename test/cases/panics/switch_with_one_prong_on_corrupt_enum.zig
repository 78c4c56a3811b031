const Side = enum(u8) { left, right };

var byte: u8 = 9;

pub fn main() void {
    switch (@as(*Side, @ptrCast(&byte)).*) {
        .left, .right => {},
    }
}

// panic
//
// switch on corrupt value
