//! The kernels of GPT-2, which take one token at a time. A matrix has one row for each of its outputs.

const std = @import("std");
const gpu = @import("gpu");

// model.py sets these from the model's configuration.
const head_size = gpu.option(u32, "head_size", 64);
const context = gpu.option(u32, "context", 1024);
const epsilon = gpu.option(f32, "epsilon", 1e-5);

const group_size = 128;
const convention = gpu.kernel(.{ group_size, 1, 1 });

/// The sum of a token's embedding and its position's. One item for each element of `x`.
export fn embed(of_token: []const f32, of_position: []const f32, x: []f32) callconv(convention) void {
    const i = gpu.globalId(0);
    if (i < x.len) x[i] = of_token[i] + of_position[i];
}

/// Layer normalisation. One group.
export fn normalize(gain: []const f32, bias: []const f32, x: []const f32, out: []f32) callconv(convention) void {
    const len: f32 = @floatFromInt(x.len);

    var sum: f32 = 0;
    var i = gpu.localIndex();
    while (i < x.len) : (i += group_size) sum += x[i];
    const mean = gpu.groupReduce(.Add, sum) / len;

    var squares: f32 = 0;
    i = gpu.localIndex();
    while (i < x.len) : (i += group_size) squares += (x[i] - mean) * (x[i] - mean);
    const scale = 1 / @sqrt(gpu.groupReduce(.Add, squares) / len + epsilon);

    i = gpu.localIndex();
    while (i < x.len) : (i += group_size) out[i] = (x[i] - mean) * scale * gain[i] + bias[i];
}

/// A dot product by a whole wave. Neighbouring lanes read neighbouring elements, so their loads coalesce.
fn waveDot(a: []const f32, b: []const f32) f32 {
    var sum: f32 = 0;
    var i = gpu.laneId();
    while (i < a.len) : (i += gpu.waveSize()) sum += a[i] * b[i];
    return gpu.waveReduce(.Add, sum);
}

/// The tanh approximation, rewritten with `1 + tanh(u) = 2 / (1 + exp(-2u))`.
fn gelu(x: f32) f32 {
    const u = @sqrt(2.0 / std.math.pi) * (x + 0.044715 * x * x * x);
    return x / (1 + @exp(-2 * u));
}

/// What becomes of a linear layer's result.
const Epilogue = enum { store, gelu, add };

/// `weight * x + bias`. Each wave takes a row at a time, so any number of groups will do.
export fn linear(
    weight: []const f32,
    bias: []const f32,
    x: []const f32,
    out: []f32,
    epilogue: Epilogue,
) callconv(convention) void {
    var row = @workGroupId(0) * gpu.waveCount() + gpu.waveId();
    while (row < out.len) : (row += gpu.workGroupCount(0) * gpu.waveCount()) {
        const y = waveDot(x, weight[row * x.len ..][0..x.len]) + bias[row];
        if (gpu.laneId() == 0) out[row] = switch (epilogue) {
            .store => y,
            .gelu => gelu(y),
            .add => out[row] + y,
        };
    }
}

var scores: [context]f32 addrspace(.shared) = undefined;

/// Adds the token's key and value to the caches, and attends to it and those before it. One group for each head.
/// `qkv` is the query, the key and the value, and each cache has the shape (heads, context, head_size).
export fn attend(
    qkv: []const f32,
    key_cache: []f32,
    value_cache: []f32,
    position: u32,
    out: []f32,
) callconv(convention) void {
    const head = @workGroupId(0) * head_size;
    const query = qkv[head..][0..head_size];
    const keys = key_cache[head * context ..];
    const values = value_cache[head * context ..];

    var i = gpu.localIndex();
    while (i < head_size) : (i += group_size) {
        keys[position * head_size + i] = qkv[out.len + head + i];
        values[position * head_size + i] = qkv[2 * out.len + head + i];
    }
    gpu.barrier();

    var highest = -std.math.inf(f32);
    var past = gpu.waveId();
    while (past <= position) : (past += gpu.waveCount()) {
        const score = waveDot(query, keys[past * head_size ..][0..head_size]) / @sqrt(@as(f32, head_size));
        if (gpu.laneId() == 0) scores[past] = score;
        highest = @max(highest, score);
    }
    // A group reduction is also a barrier, so after each one all items see the scores.
    highest = gpu.groupReduce(.Max, highest);

    var total: f32 = 0;
    past = gpu.localIndex();
    while (past <= position) : (past += group_size) {
        scores[past] = @exp(scores[past] - highest);
        total += scores[past];
    }
    total = gpu.groupReduce(.Add, total);

    i = gpu.localIndex();
    while (i < head_size) : (i += group_size) {
        var sum: f32 = 0;
        for (0..position + 1) |t| sum += scores[t] * values[t * head_size + i];
        out[head + i] = sum / total;
    }
}

/// Gumbel noise. The highest of the logits plus this noise is a sample from their softmax.
fn gumbel(seed: u32, token: u32) f32 {
    const bits: u23 = @truncate(std.hash.int(std.hash.int(seed) +% token));
    const uniform = (@as(f32, bits) + 0.5) / (1 << 23);
    return -@log(-@log(uniform));
}

/// Draws the next token; at temperature 0, the first of the most likely. One group.
export fn sample(logits: []const f32, temperature: f32, seed: u32, choice: *u32) callconv(convention) void {
    var best: u32 = 0;
    var highest = -std.math.inf(f32);
    var token = gpu.localIndex();
    while (token < logits.len) : (token += group_size) {
        const score = logits[token] + temperature * gumbel(seed, token);
        if (score > highest) best, highest = .{ token, score };
    }
    const is_highest = highest == gpu.groupReduce(.Max, highest);
    const first = gpu.groupReduce(.Min, if (is_highest) best else std.math.maxInt(u32));
    if (gpu.localIndex() == 0) choice.* = first;
}
