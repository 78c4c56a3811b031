// Each of these is one step away from an error.

const @"u8" = 1;
const _ = @"u8";

const Callback = fn (step: u8, step: u8) void;

fn step() !void {}

fn discardInErrorSwitch() void {
    step() catch |err| switch (err) {
        else => _ = err,
    };
}

fn comptimeIsNotRedundant(x: *u32) void {
    @setRuntimeSafety(comptime true);
    _ = @atomicLoad(u32, x, comptime .acquire);
    _ = [@sizeOf(@TypeOf(comptime x))]u32;
    switch (x.*) {
        comptime 1 + 1 => {},
        else => {},
    }
}

fn variablesInContainers() void {
    comptime var length = 1;
    var counter: u32 = 0;
    length += 1;
    counter += 1;
    _ = struct { items: [length]@TypeOf(counter) };
}

fn jumpsAroundLoops(more: bool) void {
    outer: while (more) : (if (more) break) {} else break :outer;
    while (more) (step());
    defer while (more) break;
}

fn constantsOutliveTheirFunction() *const u32 {
    const answer: u32 = 42;
    return &answer;
}

// compile
// command=ast-check
