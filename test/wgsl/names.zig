//! Names that mean something else in WGSL, or that it does not allow. Every kernel computes the same.

const gpu = @import("gpu");

var shared: [32]u32 addrspace(.shared) = undefined;
const @"a \"table\"\n" = [_]f32{ 2.5, -2.5, 7, -0.25 };

fn compute(@"u32": [*]u32, out: [*]u32) void {
    const item_id = @workItemId(0);
    const __x = @"u32"[gpu.globalId(0)];
    shared[item_id] = __x;
    gpu.barrier();
    var let = shared[item_id ^ 1];
    var add64: u64 = let;
    for (0..__x % 3) |_| {
        add64 += @max(let, __x);
        let = @min(let *% 3, __x);
    }
    const @"\xff*/" = @"a \"table\"\n"[item_id % 4];
    const @"1" = @floor(@"\xff*/") * 4 + @ceil(@"\xff*/") * 2 + @trunc(@"\xff*/") + @abs(@"\xff*/") + 40;
    const @"_": u32 = @intFromFloat(@max(@"1", @"\xff*/"));
    out[gpu.globalId(0)] = (if (__x & 1 == 0) @"_" else let) +% @as(u32, @intCast(add64 >> 3)) +% @"_";
}

fn Kernel(comptime name: []const u8) type {
    return struct {
        fn run(in: [*]u32, out: [*]u32) callconv(.kernel) void {
            compute(in, out);
            if (in[0] == name.len and in[1] == name[0]) out[0] = 0;
        }
    };
}

comptime {
    for (.{
        "select", "min", "max", "abs", "floor", "ceil", "trunc", "add64", "transpose",
        "größe",
        "loop",   "u32", "__x", "a b", "9",
    }) |name| @export(&Kernel(name).run, .{ .name = name });
}
