const a: @TypeOf(a) = 1;

comptime {
    _ = a;
}

// error
//
// :1:1: error: dependency loop with length 2
// :1:1: note: value of declaration 'dependency_loop.a' uses type of declaration 'dependency_loop.a' here
// :1:18: note: type of declaration 'dependency_loop.a' uses value of declaration 'dependency_loop.a' here
// :1:1: note: eliminate any one of these dependencies to break the loop
