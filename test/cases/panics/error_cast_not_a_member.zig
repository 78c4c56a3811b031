var x: anyerror = error.Lost;

pub fn main() void {
    _ = @errorName(@as(error{Found}, @errorCast(x)));
}

// panic
//
// unexpected error code, found error.Lost
