export fn entry() void {
    for ("ab", "abc") |_, _| {}
}

// error
//
// :2:5: error: non-matching for loop lengths
// :2:10: note: length 2 here
// :2:16: note: length 3 here
