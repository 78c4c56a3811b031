//! `print`. The format becomes templates at compile time, and the kernel sends only their numbers and the values.

const std = @import("std");
const status = @import("../runtime/status.zig");
const position = @import("position.zig");

const Message = status.Message;
const template = status.@"kzig.template";
const literal = status.@"kzig.literal";

/// How many pointers are followed within one value.
const max_depth = 3;
/// The most bytes that the GPU itself formats for one value.
const max_formatted = 256;

/// Like `std.debug.print`, but the host does the formatting, once the launch has ended. One call's text stays in
/// one piece. What does not fit the host's buffer is dropped, and counted.
pub fn print(comptime format: []const u8, args: anytype) void {
    var measured: Message = .counter;
    write(&measured, format, args);
    var message = status.claimRecord(measured.len, groupNumber()) orelse return;
    write(&message, format, args);
    status.finishRecord(message);
}

fn groupNumber() u32 {
    const row = @workGroupId(2) *% position.workGroupCount(1) +% @workGroupId(1);
    return row *% position.workGroupCount(0) +% @workGroupId(0);
}

fn write(message: *Message, comptime format: []const u8, args: anytype) void {
    @setEvalBranchQuota(1000 + 500 * format.len);
    inline for (comptime parse(format, @TypeOf(args))) |piece| {
        if (piece.text.len != 0) message.word(literal(piece.text));
        if (piece.argument) |name| writeValue(message, piece.specifier, piece.layout, @field(args, name), max_depth);
    }
}

/// Some text, and then maybe a placeholder.
const Piece = struct {
    text: []const u8,
    argument: ?[]const u8 = null,
    specifier: []const u8 = "",
    /// The colon and what follows it, or nothing.
    layout: []const u8 = "",
};

fn parse(comptime format: []const u8, comptime Args: type) []const Piece {
    if (@typeInfo(Args) != .@"struct") @compileError("expected tuple or struct argument, found " ++ @typeName(Args));
    const names = @typeInfo(Args).@"struct".field_names;
    var is_used: [names.len]bool = @splat(false);
    var next: usize = 0;
    var pieces: []const Piece = &.{};
    var text: []const u8 = "";
    var at: usize = 0;
    while (at < format.len) : (at += 1) {
        const byte = format[at];
        const is_brace = byte == '{' or byte == '}';
        if (!is_brace or (at + 1 < format.len and format[at + 1] == byte)) {
            text = text ++ .{byte};
            at += @intFromBool(is_brace);
            continue;
        }
        if (byte == '}') @compileError("missing opening {");
        const end = std.mem.findScalarPos(u8, format, at, '}') orelse @compileError("missing closing }");
        const inside = format[at + 1 .. end];
        const placeholder: std.fmt.Placeholder = .parse(inside);
        if (placeholder.width == .named or placeholder.precision == .named) {
            @compileError("gpu.print takes a width or precision only as a number in the format");
        }
        const index = switch (placeholder.arg) {
            .none => next,
            .number => |number| number,
            .named => |name| std.meta.fieldIndex(Args, name) orelse @compileError("no argument with name '" ++ name ++ "'"),
        };
        if (index >= names.len) @compileError("too few arguments");
        if (placeholder.arg == .none) next += 1;
        is_used[index] = true;
        pieces = pieces ++ .{Piece{
            .text = text,
            .argument = names[index],
            .specifier = placeholder.specifier_arg,
            .layout = inside[std.mem.findScalar(u8, inside, ':') orelse inside.len ..],
        }};
        text = "";
        at = end;
    }
    for (is_used) |used| if (!used) @compileError("unused argument in '" ++ format ++ "'");
    return pieces ++ .{Piece{ .text = text }};
}

/// Whether the specifier is one of these letters, each of which stands alone.
inline fn isOneOf(comptime specifier: []const u8, comptime letters: []const u8) bool {
    return comptime specifier.len == 1 and std.mem.findScalar(u8, letters, specifier[0]) != null;
}

inline fn isDefault(comptime specifier: []const u8) bool {
    return comptime specifier.len == 0 or std.mem.eql(u8, specifier, "any");
}

/// Whether the host lacks the specifier. It cannot run a type's own `format`, and the others are seldom used.
inline fn isFormattedOnGpu(comptime specifier: []const u8) bool {
    inline for (.{ "f", "B", "Bi", "b64", "q", "qf" }) |known| {
        if (comptime std.mem.eql(u8, specifier, known)) return true;
    }
    return false;
}

fn writeFormatted(message: *Message, comptime options: []const u8, value: anytype) void {
    var buffer: [max_formatted]u8 = undefined;
    var writer: std.Io.Writer = .fixed(&buffer);
    const is_whole = if (writer.print("{" ++ options ++ "}", .{value})) true else |_| false;
    writeText(message, "", "", writer.buffered());
    if (!is_whole) message.word(literal("..."));
}

fn refuse(comptime specifier: []const u8, comptime T: type) noreturn {
    @compileError("gpu.print cannot show type '" ++ @typeName(T) ++ "' as '{" ++ specifier ++ "}'");
}

/// The template that shows one value, whose type has this name.
inline fn showing(comptime type_name: []const u8, comptime specifier: []const u8, comptime layout: []const u8) u32 {
    const options = (if (isDefault(specifier)) "" else specifier) ++ layout;
    return template("{" ++ type_name ++ (if (options.len == 0) "" else " ") ++ options ++ "}");
}

fn writeValue(
    message: *Message,
    comptime specifier: []const u8,
    comptime layout: []const u8,
    value: anytype,
    comptime depth: u32,
) void {
    if (isFormattedOnGpu(specifier)) return writeFormatted(message, specifier ++ layout, value);
    const T = @TypeOf(value);
    switch (@typeInfo(T)) {
        .comptime_int => {
            const Fitting = std.math.IntFittingRange(@min(value, 0), @max(value, 0));
            writeValue(message, specifier, layout, @as(Fitting, value), depth);
        },
        .comptime_float => writeValue(message, specifier, layout, @as(f64, value), depth),
        .int => |int| {
            if (!isDefault(specifier) and !isOneOf(specifier, "dxXbocu")) comptime refuse(specifier, T);
            const Plain = @Int(int.signedness, @max(int.bits, 1));
            message.word(showing(@typeName(Plain), specifier, layout));
            message.number(@as(Plain, value));
        },
        .float => |float| {
            if (!isDefault(specifier) and !isOneOf(specifier, "deE")) comptime refuse(specifier, T);
            message.word(showing("f" ++ @typeName(@Int(.unsigned, float.bits))[1..], specifier, layout));
            message.number(value);
        },
        .error_set => {
            if (isDefault(specifier)) message.word(literal("error.")) else if (!isOneOf(specifier, "t")) comptime refuse(specifier, T);
            message.word(showing("error", "", layout));
            message.word(@intFromError(value));
        },
        .optional => {
            const payload = value orelse return writeText(message, "", layout, "null");
            writeValue(message, withoutPrefix(specifier, '?'), layout, payload, depth);
        },
        .error_union => {
            const payload = value catch |err| return writeValue(message, "", layout, err, depth);
            writeValue(message, withoutPrefix(specifier, '!'), layout, payload, depth);
        },
        .@"enum" => writeEnum(message, specifier, layout, value),
        .pointer => writePointee(message, specifier, layout, value, depth),
        .array => writePointee(message, specifier, layout, &value, depth),
        .vector => |vector| writeList(message, specifier, layout, &@as([vector.len]vector.child, value), depth),
        .@"union" => |info| {
            if (info.tag_type == null or !(isDefault(specifier) or isOneOf(specifier, "t"))) comptime refuse(specifier, T);
            if (isOneOf(specifier, "t")) return writeText(message, "", layout, @tagName(value));
            switch (value) {
                inline else => |payload, tag| {
                    message.word(literal(".{ ." ++ @tagName(tag) ++ " = "));
                    writeValue(message, "any", layout, payload, depth);
                },
            }
            message.word(literal(" }"));
        },
        else => {
            if (!isDefault(specifier)) comptime refuse(specifier, T);
            writePlain(message, layout, value, depth);
        },
    }
}

/// For the types that take no specifier.
fn writePlain(message: *Message, comptime layout: []const u8, value: anytype, comptime depth: u32) void {
    switch (@typeInfo(@TypeOf(value))) {
        .bool => writeText(message, "", layout, @as([]const u8, if (value) "true" else "false")),
        .void, .null => writeText(message, "", layout, if (@TypeOf(value) == void) "void" else "null"),
        .type => writeText(message, "", layout, @typeName(value)),
        .enum_literal => message.word(literal("." ++ @tagName(value))),
        .@"struct" => |info| {
            message.word(literal(".{"));
            inline for (info.field_names, 0..) |name, index| {
                const label = if (info.is_tuple) "" else "." ++ name ++ " = ";
                message.word(literal((if (index == 0) " " else ", ") ++ label));
                writeValue(message, "any", layout, @field(value, name), depth);
            }
            message.word(literal(" }"));
        },
        else => comptime refuse("", @TypeOf(value)),
    }
}

inline fn withoutPrefix(comptime specifier: []const u8, comptime prefix: u8) []const u8 {
    return if (specifier.len != 0 and specifier[0] == prefix) specifier[1..] else specifier;
}

fn writeEnum(message: *Message, comptime specifier: []const u8, comptime layout: []const u8, value: anytype) void {
    const T = @TypeOf(value);
    if (isOneOf(specifier, "dxXbo")) return writeValue(message, specifier, layout, @backingInt(value), 0);
    if (isOneOf(specifier, "t")) return writeText(message, "", layout, @tagName(value));
    if (!isDefault(specifier)) comptime refuse(specifier, T);

    const names = @typeInfo(T).@"enum".field_names;
    @setEvalBranchQuota(1000 + 10 * names.len);
    inline for (names) |name| {
        if (value == @field(T, name)) return message.word(literal("." ++ name));
    }
    message.word(literal("@fromBackingInt("));
    writeValue(message, "", "", @backingInt(value), 0);
    message.word(literal(")"));
}

fn writePointee(
    message: *Message,
    comptime specifier: []const u8,
    comptime layout: []const u8,
    pointer: anytype,
    comptime depth: u32,
) void {
    const T = @TypeOf(pointer);
    const info = @typeInfo(T).pointer;
    const child = @typeInfo(info.child);
    const is_sequence = info.size == .slice or (info.size == .one and child == .array);
    if (isOneOf(specifier, "sxX")) {
        if (is_sequence and @TypeOf(pointer[0..].ptr[0]) == u8) return writeText(message, specifier, layout, pointer);
        if (info.child != u8 or (info.size != .c and info.sentinel() == null)) comptime refuse(specifier, T);
        var len: usize = 0;
        while (pointer[len] != comptime info.sentinel() orelse 0) len += 1;
        return writeText(message, specifier, layout, pointer[0..len]);
    }
    if (!isDefault(specifier) and !isOneOf(specifier, "*")) comptime refuse(specifier, T);

    const is_container = info.size == .one and (child == .@"struct" or child == .@"union" or child == .@"enum");
    if (isDefault(specifier) and (is_sequence or is_container)) {
        if (depth == 0) return message.word(literal(if (is_sequence) "{ ... }" else ".{ ... }"));
        if (is_sequence) return writeList(message, specifier, layout, pointer, depth - 1);
        return writeValue(message, specifier, layout, pointer.*, depth - 1);
    }
    message.word(literal(@typeName(info.child) ++ "@"));
    writeValue(message, "x", "", @intFromPtr(if (info.size == .slice) pointer.ptr else pointer), 0);
}

fn writeList(
    message: *Message,
    comptime specifier: []const u8,
    comptime layout: []const u8,
    elements: anytype,
    comptime depth: u32,
) void {
    message.word(literal("{ "));
    for (elements, 0..) |element, index| {
        if (index != 0) message.word(literal(", "));
        writeValue(message, specifier, layout, element, depth);
    }
    message.word(literal(" }"));
}

fn writeText(message: *Message, comptime specifier: []const u8, comptime layout: []const u8, bytes: anytype) void {
    message.word(showing("text", if (specifier.len == 0) "s" else specifier, layout));
    message.text(bytes);
}
