export fn either(flag: bool) bool {
    return flag or undefined;
}

// error
//
// :2:20: error: use of undefined value here causes illegal behavior
