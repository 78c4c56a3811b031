extern fn f() void;

comptime {
    f();
}

// error
//
// :4:6: error: comptime call of extern function
// :4:6: note: 'comptime' keyword forces comptime evaluation
