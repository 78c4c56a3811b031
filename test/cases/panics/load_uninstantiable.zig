pub fn main() void {
    var pointer: *const enum {} = @ptrFromInt(8);
    _ = &pointer;
    const value = pointer.*;
    _ = value;
}

// panic
//
// attempt to load uninstantiable type
