const S = struct {
    const m = 1;
};

export fn entry() void {
    (S{}).m();
}

// error
//
// :6:11: error: no field or member function named 'm' in 'call_of_non_method.S'
// :1:11: note: struct declared here
// :2:5: note: 'm' is not a member function
