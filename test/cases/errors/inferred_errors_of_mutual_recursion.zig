fn even(n: u32) !void {
    if (n != 0) try odd(n - 1);
}

fn odd(n: u32) !void {
    if (n == 0) return error.Odd;
    try even(n - 1);
}

export fn entry(n: u32) void {
    even(n) catch {};
}

// error
//
// :2:24: error: dependency loop with length 2
// :2:24: note: function 'inferred_errors_of_mutual_recursion.even' uses inferred error set of function 'inferred_errors_of_mutual_recursion.odd' here
// :7:13: note: function 'inferred_errors_of_mutual_recursion.odd' uses inferred error set of function 'inferred_errors_of_mutual_recursion.even' here
// :2:24: note: eliminate any one of these dependencies to break the loop
