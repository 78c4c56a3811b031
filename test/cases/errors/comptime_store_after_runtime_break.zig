export fn entry(skips: bool) void {
    comptime var count = 0;
    counting: {
        if (skips) break :counting;
        count += 1;
    }
}

// error
//
// :5:9: error: store to comptime variable depends on runtime condition
// :4:13: note: runtime condition here
