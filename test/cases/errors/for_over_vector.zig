export fn entry() void {
    for (@Vector(2, u8){ 1, 2 }) |x| _ = x;
}

// error
//
// :2:24: error: for loop cannot take vector type '@Vector(2, u8)'
// :2:24: note: consider coercing it to an array
