var x: anyerror!u8 = error.Lost;

pub fn main() void {
    _ = @as(error{Found}!u8, @errorCast(x)) catch 0;
}

// panic
//
// unexpected error code, found error.Lost
