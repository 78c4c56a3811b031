//! The status block, through which a kernel tells its host of panics and prints. doc/abi.md has the host's side.

const builtin = @import("builtin");
const memory = @import("../gpu/memory.zig");
const platform = @import("../gpu/platform.zig").platform;

/// The number of a template, which is comptime-known.
pub extern fn @"kzig.template"(text: []const u8) u32;
/// The number of a template that shows just this text; 0 if the text is not comptime-known.
pub extern fn @"kzig.literal"(text: []const u8) u32;

extern fn @"kzig.has_status"() bool;
/// The number of the place in the user's code that is running, or that called into a library.
pub extern fn @"kzig.user_site"() u32;
extern fn @"kzig.halt"() noreturn;

const message_words = 114;

const Block = extern struct {
    is_listening: u32 = 0,
    log_capacity: u32 = 0,
    log: u64 = 0,
    log_claimed: u32 = 0,
    dropped: u32 = 0,
    panicked: u32 = 0,
    site: u32 = 0,
    group: [3]u32 = @splat(0),
    item: [3]u32 = @splat(0),
    message: [message_words]u32 = @splat(0),
};

var block: Block addrspace(.global) = .{};

comptime {
    // Weak, so that several objects can be linked together.
    @export(&block, .{ .name = "kzig_status", .linkage = .weak });
}

/// The value of `is_listening` by which the host offers a mirror: a second block just before the log, in memory that it
/// can still read after a fault. The counters stay in the first, since such memory may have no atomic operations.
const with_mirror = 2;
/// With a mirror, this is set in a record's length until all of the record has been written.
const unfinished = 1 << 31;
const header_words = 2;

inline fn hasMirror() bool {
    // Where memory is bound, a host can read none of it after a fault.
    if (platform == .direct3d or platform == .webgpu) return false;
    return block.is_listening == with_mirror;
}

inline fn mirror() *addrspace(.global) Block {
    @setRuntimeSafety(false);
    return @ptrFromInt(block.log - @sizeOf(Block));
}

/// Sends this item's writes on to the host, as a fault would lose those that are still in a cache. SPIR-V has no
/// fence for that.
inline fn flush() void {
    if (builtin.cpu.arch != .spirv64) memory.fence(.system, .release);
}

/// Writes the words of a message while they fit, and counts them all.
pub const Message = struct {
    words: [*]addrspace(.global) u32,
    capacity: u32,
    len: u32 = 0,

    pub const counter: Message = .{ .words = undefined, .capacity = 0 };

    pub fn word(message: *Message, value: u32) void {
        if (message.len < message.capacity) message.words[message.len] = value;
        message.len +|= 1;
    }

    /// The bits of an integer or float.
    pub fn number(message: *Message, value: anytype) void {
        const bit_count = @bitSizeOf(@TypeOf(value));
        const word_count = @divCeil(bit_count, 32);
        const bits: @Int(.unsigned, 32 * word_count) = @as(@Int(.unsigned, bit_count), @bitCast(value));
        @setEvalBranchQuota(1000 + word_count);
        inline for (0..word_count) |index| message.word(@truncate(bits >> 32 * index));
    }

    /// From a slice or a pointer to an array, in any address space.
    pub fn text(message: *Message, bytes: anytype) void {
        @setRuntimeSafety(false);
        const len: u32 = @min(bytes.len, 1 << 31);
        message.word(len);
        const word_count = (len + 3) / 4;
        if (word_count <= message.capacity -| message.len) pack(message.words + message.len, bytes[0..len]);
        message.len +|= word_count;
    }
};

/// Four bytes to a word, the first lowest.
pub inline fn pack(words: [*]addrspace(.global) u32, bytes: anytype) void {
    @setRuntimeSafety(false);
    var bits: u32 = 0;
    for (bytes, 0..) |byte, index| {
        if (index % 4 == 0) bits = 0;
        bits |= @as(u32, byte) << @truncate(8 * index);
        words[index / 4] = bits;
    }
}

/// Room in the log for a message of `len` words, or null if it is dropped. `finishRecord` must follow.
pub fn claimRecord(len: u32, group_number: u32) ?Message {
    @setRuntimeSafety(false);
    if (!@"kzig.has_status"()) return null;
    const total = len +| header_words;
    const capacity = block.log_capacity;
    // Asking only while there is room keeps the count from wrapping around.
    if (total <= capacity and @atomicLoad(u32, &block.log_claimed, .monotonic) < capacity) {
        const start = @atomicRmw(u32, &block.log_claimed, .Add, total, .monotonic);
        if (start <= capacity - total) {
            const record = @as([*]addrspace(.global) u32, @ptrFromInt(block.log)) + start;
            record[0] = if (hasMirror()) total | unfinished else total;
            record[1] = group_number;
            return .{ .words = record + header_words, .capacity = len };
        }
    }
    const earlier = @atomicRmw(u32, &block.dropped, .Add, 1, .monotonic);
    if (hasMirror()) {
        @atomicStore(u32, &mirror().dropped, earlier +| 1, .monotonic);
        flush();
    }
    return null;
}

pub fn finishRecord(message: Message) void {
    @setRuntimeSafety(false);
    if (!hasMirror()) return;
    const record: [*]addrspace(.global) volatile u32 = message.words - header_words;
    flush();
    record[0] = message.capacity + header_words;
    flush();
}

/// For the first item to panic, records its place and gives the block that is to hold its message. `finishPanic` must
/// follow.
inline fn claimPanic(site: u32) ?*addrspace(.global) Block {
    if (!@"kzig.has_status"() or block.is_listening == 0) @trap();
    if (@atomicRmw(u32, &block.panicked, .Xchg, 1, .monotonic) != 0) return null;
    const report = if (hasMirror()) mirror() else &block;
    report.site = site;
    inline for (0..3) |dimension| {
        report.group[dimension] = @workGroupId(dimension);
        report.item[dimension] = @workItemId(dimension);
    }
    return report;
}

inline fn finishPanic(report: *addrspace(.global) Block) void {
    @atomicStore(u32, &report.panicked, 1, .monotonic);
    flush();
}

/// Panics with a message of five words: a template, and the halves of two numbers.
/// Each check is one call of this. The back end merges them, and inlines the last.
pub noinline fn stop(template: u32, first: u64, second: u64) noreturn {
    @branchHint(.cold);
    stopAt(@"kzig.user_site"(), template, first, second);
}

pub inline fn stopAt(site: u32, template: u32, first: u64, second: u64) noreturn {
    if (claimPanic(site)) |report| {
        report.message[0] = template;
        inline for (.{ first, second }, .{ 1, 3 }) |value, index| {
            report.message[index] = @truncate(value);
            report.message[index + 1] = @truncate(value >> 32);
        }
        finishPanic(report);
    }
    @"kzig.halt"();
}

/// The same for text that only the running program knows.
pub noinline fn stopWithText(text: []const u8) noreturn {
    @branchHint(.cold);
    @setRuntimeSafety(false);
    if (claimPanic(@"kzig.user_site"())) |report| {
        const len: u32 = @min(text.len, 4 * (message_words - 2));
        report.message[0] = @"kzig.template"("{text}");
        report.message[1] = len;
        pack(report.message[2..], text[0..len]);
        finishPanic(report);
    }
    @"kzig.halt"();
}
