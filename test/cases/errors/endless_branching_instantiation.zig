fn Tree(comptime number: u64) type {
    return struct {
        comptime {
            _ = Tree(2 * number);
            _ = Tree(2 * number + 1);
        }
    };
}

comptime {
    _ = Tree(1);
}

// error
//
// :2:12: error: program instantiates more than 500000 types
// :4:21: note: called at comptime here
