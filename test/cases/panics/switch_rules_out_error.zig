var failure: error{ Expected, Surprise } = error.Surprise;

pub fn main() void {
    switch (failure) {
        error.Expected => {},
        else => unreachable,
    }
}

// panic
//
// attempt to unwrap error: Surprise
