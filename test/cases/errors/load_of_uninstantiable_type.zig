comptime {
    const nothing: *const enum {} = @ptrFromInt(8);
    _ = nothing.*;
}

// error
//
// :3:16: error: cannot load uninstantiable type 'load_of_uninstantiable_type.comptime__enum_0'
