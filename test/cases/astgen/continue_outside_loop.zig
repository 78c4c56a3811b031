fn f() void {
    continue;
}

// error
// command=ast-check
//
// :2:5: error: continue expression outside loop
