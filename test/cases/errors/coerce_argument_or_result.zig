fn takesByte(_: u8) void {}

fn givesByte() u8 {
    return true;
}

fn cannotFail() u8 {
    return error.Failed;
}

export fn argument() void {
    takesByte(true);
}

export fn result() void {
    _ = givesByte();
}

export fn failure() void {
    _ = cannotFail();
}

// error
//
// :4:12: error: expected type 'u8', found 'bool'
// :3:16: note: function return type declared here
// :8:12: error: expected type 'u8', found 'error{Failed}'
// :7:17: note: function cannot return an error
// :12:15: error: expected type 'u8', found 'bool'
// :1:17: note: parameter type declared here
