export fn entry() void {
    try error.A;
}

// error
//
// :2:9: error: expected error union type, found 'error{A}'
// :2:5: note: consider omitting 'try'
