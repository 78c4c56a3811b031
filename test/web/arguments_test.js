import { load } from "./arguments.js";
import { bufferOf, contentOf, equal, fails } from "./harness.js";

const module = await load();
const { device, kernels, globals } = module;
const ONE = { groups: 1 };

const FLAGS = { is_on: true, level: -1, mode: "fast", rest: 0 };
const INTEGERS = { a: true, b: -128, c: 65535, d: -5n, e: 2n ** 64n - 1n, f: -(2n ** 65n), g: "slow", h: 9, i: FLAGS };
const BODY = { id: 9, place: [1, 2], mass: 0.1, flags: FLAGS, bits: Uint8Array.of(1, 2, 3, 4) };

const saxpy = (changes, grid = ONE) =>
  kernels.saxpy.launch(grid, { a: 2, x: new Float32Array(4), y: new Float32Array(4), ...changes });
const integers = (changes) => kernels.integers.launch(ONE, { ...INTEGERS, out: new BigInt64Array(10), ...changes });

export async function typed_arrays_are_copied_in_and_back() {
  const all = Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
  await saxpy({ x: all.subarray(0, 5), y: all.subarray(5, 10) }, { items: 5 });
  equal(all, [1, 2, 3, 4, 5, 8, 11, 14, 17, 20, 11]);
  const [a, b] = [Uint8Array.of(1, 2, 3), Uint8ClampedArray.of(4, 5, 6)];
  await kernels.swap.launch(ONE, { a, b });
  equal(
    [a, b],
    [
      [4, 5, 6],
      [1, 2, 3],
    ],
  );
  await kernels.swap.launch(ONE, { a: [], b: new Uint8Array() });
}

export async function grids() {
  const countsOf = async (grid) => {
    const out = new Uint32Array(3);
    await kernels.counts.launch(grid, { out });
    return out;
  };
  equal(kernels.counts.groupSize, [2, 3, 1]);
  equal(await countsOf({ items: [5, 3, 2] }), [3, 1, 2]);
  equal(await countsOf({ groups: [4, 2] }), [4, 2, 1]);
  equal(await countsOf({ items: 0 }), [0, 0, 0]);
  await fails(() => countsOf(8), TypeError, "the grid: expected an object with 'items', 'groups', found 8");
  await fails(() => countsOf({ items: 1, groups: 1 }), TypeError, "expected exactly one of 'items' and 'groups'");
  await fails(() => countsOf({ items: [1, 1, 1, 1] }), TypeError, "expected 1 to 3 numbers, found Array(4)");
  await fails(() => countsOf({ items: [1, 2.5] }), TypeError, "expected a count, found 2.5");
  await fails(
    () => countsOf({ groups: [1, 65536] }),
    RangeError,
    "65536 groups along y are too many; the device allows 65535",
  );
}

export async function integers_of_each_kind() {
  const out = new BigInt64Array(10);
  await integers({ out });
  equal(out, [1n, -128n, 65535n, -5n, -1n, 0n, -2n, 5n, 9n, 0xdfn]);
  await fails(() => integers({ a: 1 }), TypeError, "kernel 'integers', argument 'a': expected true or false, found 1");
  await fails(() => integers({ b: 128 }), RangeError, "'i8' cannot hold 128");
  await fails(() => integers({ c: -1 }), RangeError, "'u16' cannot hold -1");
  await fails(() => integers({ d: 0.5 }), TypeError, "expected an integer for 'i32', found 0.5");
  await fails(() => integers({ d: "1" }), TypeError, "expected an integer for 'i32', found '1'");
  await fails(() => integers({ e: 2 ** 53 }), RangeError, "9007199254740992 is too large to be exact; pass a bigint");
  await fails(() => integers({ g: "quick" }), RangeError, "has no member 'quick'; it has 'off', 'slow', 'fast'");
  await fails(() => integers({ g: 1 }), RangeError, "'arguments.Mode' cannot hold 1");
  await fails(() => integers({ i: { ...FLAGS, level: 8 } }), RangeError, "argument 'i'.level: 'i4' cannot hold 8");
}

export async function floats_of_each_width() {
  const bitsOf = async (a, b = a, c = a, d = a, e = a) => {
    const out = [[0, 0, 0, 0, 0]];
    await kernels.floats.launch(ONE, { a, b, c, d, e, out });
    return out[0].map((bits) => bits.toString(16));
  };
  const quad = (start) => start.padEnd(32, "0");
  equal(await bitsOf(0.1), ["2e66", "3dcccccd", "3fb999999999999a", "3ffbccccccccccccd000", quad("3ffb999999999999a")]);
  equal(await bitsOf(-0), ["8000", "80000000", "8000000000000000", "80000000000000000000", quad("8")]);
  equal(await bitsOf(Infinity), ["7c00", "7f800000", "7ff0000000000000", "7fff8000000000000000", quad("7fff")]);
  // Halves go to the even neighbour, and the least double is a normal number in the wider formats.
  const least = Number.MIN_VALUE;
  equal(await bitsOf(2047.5, 2 ** 24 + 1, least, least, least), [
    "6800",
    "4b800000",
    "1",
    "3bcd8000000000000000",
    quad("3bcd"),
  ]);
  await fails(() => bitsOf(65520), RangeError, "argument 'a': 'f16' cannot hold 65520");
  await fails(() => bitsOf(1n), TypeError, "expected a number for 'f16', found 1");
}

export async function structs_and_vectors() {
  const append = (body, shift, bodies = [BODY, BODY]) => kernels.append.launch(ONE, { body, shift, bodies });
  const bodies = [BODY, { ...BODY, id: 0, mass: 7 }];
  await append(BODY, Float32Array.of(10, 20), bodies);
  equal(bodies, [
    { ...BODY, id: 10 },
    { ...BODY, place: [11, 22] },
  ]);
  const raw = new ArrayBuffer(64);
  await append(BODY, [0, 0], raw);
  equal([new Uint8Array(raw)[0], new Float64Array(raw)[6]], [1, 0.1]);

  await fails(
    () => append({ ...BODY, mass: undefined }, [0, 0]),
    TypeError,
    "argument 'body'.mass of type 'f64' is missing",
  );
  await fails(
    () => append({ ...BODY, bits: 0 }, [0, 0]),
    TypeError,
    "expected Uint8Array(4) for 'arguments.Bits', found 0",
  );
  await fails(() => append(BODY, [0]), TypeError, "expected an array of 2 for '@Vector(2, f32)', found Array(1)");
  await fails(
    () => append(BODY, [0, 0], [{ ...BODY, place: [0, null] }]),
    TypeError,
    "'bodies'[0].place[1]: expected a number for 'f32', found null",
  );
  await fails(
    () => append(BODY, [0, 0], new Uint8Array(65)),
    RangeError,
    "expected a multiple of 32 bytes for '[]arguments.Body', found 65",
  );
}

export async function optionals_and_sentinels() {
  const lengthsOf = async (maybe, text, spare = null, out = new Uint32Array(3)) => {
    await kernels.lengths.launch(ONE, { maybe, text, spare, out });
    return out;
  };
  const spare = [0];
  equal(await lengthsOf(null, "é"), [0, 2, 0xc3]);
  equal(await lengthsOf([], Uint8Array.of(0), spare), [1, 0, 0]);
  equal(spare, [7]);
  await fails(() => lengthsOf(null, null), TypeError, "argument 'text': '[:0]const u8' cannot be null");
  await fails(() => lengthsOf(null, [1]), RangeError, "the last element is not the sentinel of '[:0]const u8'");
  await fails(() => lengthsOf(null, "", []), RangeError, "expected at least 4 bytes for '?*u32', found 0");
}

export async function wrong_names_and_arrays() {
  await fails(() => saxpy({ a: undefined }), TypeError, "kernel 'saxpy', argument 'a' of type 'f32' is missing");
  await fails(() => saxpy({ z: 1 }), TypeError, "the arguments: 'z' is unknown; expected 'a', 'x', 'y'");
  const expected = "expected a Float32Array, Array or GPUBuffer for '[]const f32'";
  await fails(() => saxpy({ x: new Float64Array(4) }), TypeError, `${expected}, found Float64Array(4)`);
  await fails(() => saxpy({ x: 3 }), TypeError, `${expected}, found 3`);

  const out = new Uint32Array(1);
  const narrow = (mode, truth) =>
    kernels.narrow.launch(ONE, {
      modes: Uint8Array.of(mode),
      truths: Uint8Array.of(truth),
      halves: Float16Array.of(1),
      out,
    });
  await narrow(5, 1);
  equal(out, [5 + 1 + 0x3c00]);
  await fails(() => narrow(4, 1), RangeError, "argument 'modes'[0]: 'arguments.Mode' cannot hold 4");
  await fails(() => narrow(5, 2), RangeError, "argument 'truths'[0]: 'bool' cannot hold 2");
}

export async function ranges_of_buffers() {
  const bytes = Uint8Array.from({ length: 512 }, (_, index) => index % 251);
  const buffer = bufferOf(device, bytes);
  await kernels.swap.launch(ONE, { a: { buffer, offset: 5, size: 2 }, b: { buffer, offset: 510 } });
  bytes.set([8, 9], 5);
  bytes.set([5, 6], 510);
  equal(await contentOf(device, buffer, Uint8Array), bytes);

  await fails(
    () => saxpy({ y: { buffer, offset: 2 } }),
    RangeError,
    "expected an offset that is a multiple of 4, found 2",
  );
  await fails(
    () => saxpy({ y: { buffer, offset: 8, size: 508 } }),
    RangeError,
    "bytes 8 to 516 are not within the buffer's 512",
  );
  await fails(() => saxpy({ y: { buffer, size: "4" } }), TypeError, "a range is in whole bytes");
  await fails(
    () => saxpy({ y: { buffer, length: 4 } }),
    TypeError,
    "'length' is unknown; expected 'buffer', 'offset', 'size'",
  );
  const bufferFor = (size, usage) => device.createBuffer({ size, usage });
  await fails(
    () => saxpy({ y: bufferFor(16, GPUBufferUsage.UNIFORM) }),
    TypeError,
    "the buffer lacks the usage STORAGE",
  );
  await fails(
    () => saxpy({ y: bufferFor(6, GPUBufferUsage.STORAGE) }),
    RangeError,
    "the buffer's size, 6, is no multiple of 4",
  );
  buffer.destroy();
  const error = await fails(() => saxpy({ y: buffer }), Error, "");
  equal([error.cause.constructor.name, /destroyed/.test(error.message)], ["GPUValidationError", true]);
}

export async function overlaps() {
  const all = new Float32Array(128);
  const list = [1, 2];
  const buffer = bufferOf(device, all);
  const overlap = "argument 'y' cannot go with 'x': they overlap";
  await fails(() => saxpy({ x: all.subarray(0, 4), y: all.subarray(3, 7) }), TypeError, overlap);
  await fails(() => saxpy({ x: list, y: list }), TypeError, overlap);
  await fails(() => saxpy({ x: buffer, y: buffer }), TypeError, overlap);
  const [a, b] = [0, 16].map((offset) => ({ buffer, offset, size: 16 }));
  await fails(
    () => saxpy({ x: a, y: b }),
    TypeError,
    "WebGPU cannot bind one buffer both as read-only and as writable",
  );
  await fails(
    () => kernels.swap.launch(ONE, { a, b }),
    TypeError,
    "their bindings, which start at multiples of 256, overlap",
  );
  const out = [0];
  await kernels.narrow.launch(ONE, { modes: buffer, truths: buffer, halves: [1], out });
  equal(out, [0x3c00]);
}

export async function encoding() {
  const y = bufferOf(device, Float32Array.of(1, 2));
  const encoder = device.createCommandEncoder();
  kernels.saxpy.encode(encoder, { items: 2 }, { a: 10, x: [1, 2], y });
  const pass = encoder.beginComputePass();
  for (const a of [100, 1000]) kernels.saxpy.encode(pass, { items: 2 }, { a, x: Float32Array.of(1, 2), y });
  pass.end();
  const encode = (target, y) => () => kernels.saxpy.encode(target, ONE, { a: 1, x: [1], y });
  await fails(
    encode(encoder, [1]),
    TypeError,
    "argument 'y': expected a GPUBuffer, since 'encode' cannot copy an array back",
  );
  await fails(encode(device, y), TypeError, "expected a GPUCommandEncoder or a GPUComputePassEncoder, found GPUDevice");
  await module.wait();
  equal(await contentOf(device, y, Float32Array), [1, 2]);
  device.queue.submit([encoder.finish()]);
  equal(await contentOf(device, y, Float32Array), [1111, 2222]);
}

export async function exported_globals() {
  equal(await globals.primes.read(), [2n, 3n, 5n, 0n]);
  equal(await globals.wide.read(), { half: -(2 ** -24), quad: 0.1 });
  equal(await globals.last.read(), { id: 3, place: [4, 5], mass: 0.1, flags: FLAGS, bits: [6, 0, 0, 0] });
  globals.last.write(BODY);
  globals.low.write(40);
  await kernels.bump.launch(ONE);
  globals.high.write(7);
  equal(await Promise.all([globals.low.read(), globals.high.read(), globals.last.read()]), [
    42,
    7,
    { ...BODY, id: 10 },
  ]);
  await fails(() => globals.low.write(256), RangeError, "global 'low': 'u8' cannot hold 256");
  await fails(() => globals.primes.write([0, 0, 0, 0]), TypeError, "global 'primes' is constant");
}
