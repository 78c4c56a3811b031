//! Names and texts that would mean something to JavaScript, TypeScript or HTML.

const gpu = @import("gpu");

const Promise = enum(u32) { __proto__, constructor, @"a\"b", @"\u{2028}" };
const number = extern struct { __proto__: u32, new: Promise, @"*/ `${0}`": u32, then: u32 };
const Uint32Array = extern struct { @"1": u32, @"\xe9": u32, @"é": u32 };

export var __proto__: number = .{ .__proto__ = 1, .new = .constructor, .@"*/ `${0}`" = 3, .then = 4 };

export fn constructor(toString: u32, valueOf: number, class: Uint32Array, @"</script><!--": *[4]u32) callconv(.kernel) void {
    @"</script><!--".* = .{ toString, class.@"1", class.@"\xe9", class.@"é" };
    __proto__ = valueOf;
}

export fn then() callconv(.kernel) void {
    gpu.print("</script> `${{0}}` \\ \" ' \u{2028}\u{1f600}\r\n", .{});
}

export fn @"a `b`\\ \"c\"\n\u{2028}${d}"(@"__proto__\x01": u32) callconv(.kernel) void {
    if (@"__proto__\x01" == 1) @panic("*/ </script> \u{2029}");
}
