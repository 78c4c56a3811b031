export fn entry() void {
    _ = @import("absent");
}

// error
//
// :2:17: error: no module named 'absent' available within module 'import_missing_module'
