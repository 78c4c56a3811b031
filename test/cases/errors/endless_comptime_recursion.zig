fn deeper(depth: u32) u32 {
    return deeper(depth + 1);
}

comptime {
    @setEvalBranchQuota(1 << 31);
    _ = deeper(0);
}

// error
//
// :2:18: error: evaluation is nested too deeply for the compiler's stack
// :2:18: note: called at comptime here
// :7:15: note: called at comptime here
