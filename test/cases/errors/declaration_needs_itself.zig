fn f() @TypeOf(f()) {}

export fn entry() void {
    f();
}

// error
//
// :1:16: error: value of declaration 'declaration_needs_itself.f' depends on itself here
