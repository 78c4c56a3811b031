var x: u16 = 60000;

pub fn main() void {
    _ = @errorName(@errorFromInt(x));
}

// panic
//
// invalid error code
