//! From the arguments of a launch to what the runtime takes. All is inline, so that a literal is still one.

const std = @import("std");
const api = @import("api.zig");
const compiler = @import("compiler.zig");
const failure = @import("failure.zig");
const Device = @import("Device.zig");
const ElementOf = @import("buffer.zig").ElementOf;

/// Holds the arguments of a kernel of this type, whose parameters have these names.
pub fn Bound(comptime Kernel: type, comptime all_names: []const [:0]const u8) type {
    var given_types: []const type = &.{};
    var given_names: []const [:0]const u8 = &.{};
    var with_bits = 0;
    for (@typeInfo(Kernel).@"fn".param_types, all_names) |T, name| {
        if (isPosition(T.?)) continue;
        given_types = given_types ++ .{T.?};
        given_names = given_names ++ .{name};
        if (@sizeOf(T.?) != 0) with_bits += 1;
    }
    const types = given_types;
    const names = given_names;
    const count = with_bits;

    return struct {
        values: @Tuple(types),
        /// They point into `values`.
        arguments: [count]api.Argument,

        pub inline fn bind(bound: *@This(), device: Device, given: anytype) Device.Error!void {
            @setEvalBranchQuota(1000 + 1000 * types.len);
            compiler.callForUser("", checkCount, .{ @TypeOf(given), names });
            comptime var next = 0;
            inline for (types, names, 0..) |T, name, index| {
                const context = "parameter '" ++ name ++ "': ";
                const argument = try compiler.callForUser(context, bindOne, .{ device, T, &bound.values[index], given[index] });
                if (@sizeOf(T) == 0) continue;
                bound.arguments[next] = argument;
                next += 1;
            }
        }
    };
}

/// Whether the compiler fills in a parameter of this type.
fn isPosition(comptime T: type) bool {
    if (@typeInfo(T) != .@"struct") return false;
    const fields = @typeInfo(T).@"struct".field_types;
    return @hasDecl(T, "kzig.position") or (fields.len != 0 and isPosition(fields[0]));
}

inline fn checkCount(comptime Given: type, comptime names: []const [:0]const u8) void {
    comptime {
        const info = @typeInfo(Given);
        if (info != .@"struct" or !info.@"struct".is_tuple) {
            @compileError("expected a tuple of arguments, found '" ++ @typeName(Given) ++ "'");
        }
        const found = info.@"struct".field_types.len;
        if (found == names.len) return;
        var list: []const u8 = "";
        for (names, 0..) |name, index| list = list ++ (if (index == 0) "" else ", ") ++ name;
        const problem = if (found < names.len) "missing an argument for parameter '" ++ names[found] ++ "'" else "too many arguments";
        @compileError(problem ++ "; the kernel takes (" ++ list ++ ")");
    }
}

/// A buffer stays one, so that the runtime checks it and keeps it. Anything else goes as the bytes of `room`.
inline fn bindOne(device: Device, comptime T: type, room: *T, given: anytype) Device.Error!api.Argument {
    const Given = @TypeOf(given);
    if (comptime pointerWithin(T) != null and ElementOf(Given) != null) {
        comptime checkElement(pointerWithin(T).?, Given.Element);
        return .{ .buffer = given.handle, .offset = given.offset, .size = given.len * @sizeOf(Given.Element) };
    }
    if (comptime @typeInfo(T) == .optional and @typeInfo(Given) == .optional) {
        return if (given) |present| bindOne(device, T, room, present) else .{};
    }
    if (comptime Given == @TypeOf(null) and pointerWithin(T) != null and @typeInfo(T) == .optional) return .{};
    room.* = try convert(device, T, given);
    return .{ .value = room, .size = @sizeOf(T) };
}

/// A struct may be given as a literal, with a buffer for each pointer.
inline fn convert(device: Device, comptime T: type, given: anytype) Device.Error!T {
    const Given = @TypeOf(given);
    if (comptime pointerWithin(T) != null and ElementOf(Given) != null) return addressOf(device, pointerWithin(T).?, given);
    if (comptime Given != T and @typeInfo(Given) == .@"struct" and ElementOf(Given) == null) {
        if (@typeInfo(T) == .@"struct") return convertFields(device, T, given);
        if (@typeInfo(T) == .array or @typeInfo(T) == .vector) return convertElements(device, T, given);
    }
    if (comptime pointerWithin(T) != null and pointerWithin(Given) != null and holdsHostPointer(Given)) {
        @compileError("expected a buffer for '" ++ @typeName(T) ++ "', found the host pointer '" ++ @typeName(Given) ++ "'");
    }
    if (comptime Given == T and holdsHostPointer(T)) {
        @compileError("'" ++ @typeName(T) ++ "' holds a host pointer; write it as a literal with buffers, or give its pointers 'addrspace(.global)'");
    }
    if (comptime pointerWithin(T) != null and pointerWithin(Given) != null and holdsHostPointer(T)) {
        @compileError("expected a buffer for '" ++ @typeName(T) ++ "', found an address; pass the buffer itself");
    }
    const value: T = given;
    return value;
}

inline fn convertFields(device: Device, comptime T: type, given: anytype) Device.Error!T {
    const info = @typeInfo(T).@"struct";
    inline for (@typeInfo(@TypeOf(given)).@"struct".field_names) |name| {
        if (!@hasField(T, name)) @compileError("'" ++ @typeName(T) ++ "' has no field '" ++ name ++ "'");
    }
    var whole: T = undefined;
    inline for (info.field_names, info.field_types, info.field_attrs) |name, Field, attributes| {
        if (@hasField(@TypeOf(given), name)) {
            @field(whole, name) = try convert(device, Field, @field(given, name));
        } else {
            const default = comptime attributes.defaultValue(Field) orelse @compileError("missing the field '" ++ name ++ "'");
            @field(whole, name) = default;
        }
    }
    return whole;
}

inline fn convertElements(device: Device, comptime T: type, given: anytype) Device.Error!T {
    const Element = std.meta.Child(T);
    var elements: [given.len]Element = undefined;
    inline for (&elements, given) |*element, one| element.* = try convert(device, Element, one);
    return elements;
}

fn addressOf(device: Device, comptime Pointer: type, buffer: anytype) Device.Error!Pointer {
    const Given = @TypeOf(buffer).Element;
    comptime checkElement(Pointer, Given);
    if (buffer.device.handle != device.handle) return failure.fail(device, error.InvalidRequest, "the buffer belongs to another device", .{});
    const info = @typeInfo(Pointer).pointer;
    const address = @intFromPtr(try buffer.address());
    const is_short = info.size == .one and info.child != anyopaque and buffer.len * @sizeOf(Given) < @sizeOf(info.child);
    if (is_short or address % (info.attrs.@"align" orelse 1) != 0) {
        return failure.fail(device, error.InvalidRequest, "the buffer is too short for '{s}', or not aligned for it", .{@typeName(Pointer)});
    }
    return @ptrFromInt(address);
}

/// A pointer to one array also takes a buffer of its elements.
fn checkElement(comptime Pointer: type, comptime Given: type) void {
    const info = @typeInfo(Pointer).pointer;
    var Wanted = info.child;
    while (Wanted != Given and info.size == .one and @typeInfo(Wanted) == .array) Wanted = std.meta.Child(Wanted);
    if (Wanted == Given or Wanted == anyopaque) return;
    @compileError("expected a buffer of '" ++ @typeName(info.child) ++ "', found one of '" ++ @typeName(Given) ++ "'");
}

/// The pointer or slice that a type is, if need be within an optional.
fn pointerWithin(comptime T: type) ?type {
    const Payload = if (@typeInfo(T) == .optional) @typeInfo(T).optional.child else T;
    return if (@typeInfo(Payload) == .pointer) Payload else null;
}

fn holdsHostPointer(comptime T: type) bool {
    return switch (@typeInfo(T)) {
        .pointer => |info| info.attrs.@"addrspace" != .global,
        inline .optional, .array, .vector => |info| holdsHostPointer(info.child),
        inline .@"struct", .@"union" => |info| for (info.field_types) |Field| {
            if (holdsHostPointer(Field)) break true;
        } else false,
        else => false,
    };
}
