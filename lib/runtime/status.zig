//! The status block, through which a kernel tells its host of panics and prints. doc/abi.md has the host's side.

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

/// Room in the log for a message of `len` words, or null if it is dropped.
pub fn claimRecord(len: u32, group_number: u32) ?Message {
    @setRuntimeSafety(false);
    if (!@"kzig.has_status"()) return null;
    const header_words = 2;
    const total = len +| header_words;
    const capacity = block.log_capacity;
    // Asking only while there is room keeps the count from wrapping around.
    if (total <= capacity and @atomicLoad(u32, &block.log_claimed, .monotonic) < capacity) {
        const start = @atomicRmw(u32, &block.log_claimed, .Add, total, .monotonic);
        if (start <= capacity - total) {
            const record = @as([*]addrspace(.global) u32, @ptrFromInt(block.log)) + start;
            record[0] = total;
            record[1] = group_number;
            return .{ .words = record + header_words, .capacity = len };
        }
    }
    _ = @atomicRmw(u32, &block.dropped, .Add, 1, .monotonic);
    return null;
}

/// Whether this is the first item to panic, which then has its place recorded and owns the block's message.
inline fn claimPanic(site: u32) bool {
    if (!@"kzig.has_status"() or block.is_listening == 0) @trap();
    if (@atomicRmw(u32, &block.panicked, .Xchg, 1, .monotonic) != 0) return false;
    block.site = site;
    inline for (0..3) |dimension| {
        block.group[dimension] = @workGroupId(dimension);
        block.item[dimension] = @workItemId(dimension);
    }
    return true;
}

/// Panics with a message of five words: a template, and the halves of two numbers.
/// Each check is one call of this. The back end merges them, and inlines the last.
pub noinline fn stop(template: u32, first: u64, second: u64) noreturn {
    @branchHint(.cold);
    stopAt(@"kzig.user_site"(), template, first, second);
}

pub inline fn stopAt(site: u32, template: u32, first: u64, second: u64) noreturn {
    if (claimPanic(site)) {
        block.message[0] = template;
        inline for (.{ first, second }, .{ 1, 3 }) |value, index| {
            block.message[index] = @truncate(value);
            block.message[index + 1] = @truncate(value >> 32);
        }
    }
    @"kzig.halt"();
}

/// The same for text that only the running program knows.
pub noinline fn stopWithText(text: []const u8) noreturn {
    @branchHint(.cold);
    @setRuntimeSafety(false);
    if (claimPanic(@"kzig.user_site"())) {
        const len: u32 = @min(text.len, 4 * (message_words - 2));
        block.message[0] = @"kzig.template"("{text}");
        block.message[1] = len;
        pack(block.message[2..], text[0..len]);
    }
    @"kzig.halt"();
}
