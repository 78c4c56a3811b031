// ---- The arguments of pointers and slices

import { roundUp } from "./device.js";
import { bytesOf, checkKeys, decodeList, encodeList, mismatch, scalarToBits, show, tagOf } from "./values.js";

/** A kernel's offsets are signed. */
const LARGEST_BINDING = 2 ** 31 - 1;

/** A binding starts at a multiple of the device's alignment, so the pointer may start within it. */
function onDevice(parameter, range, limits, place) {
  checkKeys(range, ["buffer", "offset", "size"], place);
  const { buffer, offset = 0, size = buffer.size - Number(offset) } = range;
  if (!(buffer.usage & GPUBufferUsage.STORAGE)) throw new TypeError(`${place}: the buffer lacks the usage STORAGE`);
  if (![offset, size].every(Number.isSafeInteger)) throw new TypeError(`${place}: a range is in whole bytes`);
  if (offset < 0 || size < 0 || offset + size > buffer.size) {
    throw new RangeError(`${place}: bytes ${offset} to ${offset + size} are not within the buffer's ${buffer.size}`);
  }
  if (offset % parameter.alignment !== 0) {
    throw new RangeError(`${place}: expected an offset that is a multiple of ${parameter.alignment}, found ${offset}`);
  }
  // No binding can be empty.
  if (size === 0) return { bytes: new Uint8Array(), size };
  const end = roundUp(offset + size, 4);
  if (end > buffer.size) throw new RangeError(`${place}: the buffer's size, ${buffer.size}, is no multiple of 4`);
  const start = offset % limits.minStorageBufferOffsetAlignment;
  return { range: { buffer, offset: offset - start, size: end - offset + start }, start, size };
}

/** A typed array can hold numbers that a `bool`, a `u3` or an enum cannot. What the kernel is to write may be 0. */
function checkNumbers({ layout, isWritable }, numbers, place) {
  while (layout.kind === "array") layout = layout.element;
  if (layout.kind === "float" || (layout.bits === 8 * layout.size && !layout.isExhaustive)) return;
  const plain = { ...layout, kind: "integer", fields: undefined };
  numbers.forEach((number, index) => {
    if (number || !isWritable) scalarToBits(plain, number, `${place}[${index}]`);
  });
}

function onHost(parameter, value, place) {
  const { layout, arrays } = parameter;
  if (Array.isArray(value) && layout) {
    const bytes = new Uint8Array(value.length * layout.size);
    encodeList(layout, value, bytes, 0, place);
    const copyBack = (result) => Object.assign(value, decodeList(layout, bytes.length / layout.size, result, 0));
    return { bytes, copyBack, list: value };
  }
  if (typeof value === "string" && parameter.takesText) {
    return { bytes: Uint8Array.from([...new TextEncoder().encode(value), ...bytesOf(parameter.sentinel)]) };
  }
  const isView = ArrayBuffer.isView(value);
  if (arrays ? !isView || !arrays.includes(tagOf(value)) : !isView && !tagOf(value).endsWith("ArrayBuffer")) {
    const expected = arrays ? arrays.join(", ") : "typed array, ArrayBuffer";
    throw mismatch(place, `a ${expected}${layout ? ", Array" : ""} or GPUBuffer for '${parameter.type}'`, value);
  }
  if (arrays) checkNumbers(parameter, value, place);
  const bytes = isView ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : new Uint8Array(value);
  return { bytes, copyBack: (result) => bytes.set(result) };
}

function endsWith(bytes, end) {
  return end.every((byte, index) => bytes[bytes.length - end.length + index] === byte);
}

/**
 * Checks an argument. The result has either `range`, to bind, or `bytes`, to copy in, and then perhaps `copyBack`.
 * `pointer` holds the words of the parameter.
 */
export function memoryOf(parameter, value, limits, place) {
  const { name, type, binding, layout, isWritable } = parameter;
  const common = { name, place, binding, isWritable };
  if (value === null) {
    if (!parameter.isOptional) throw new TypeError(`${place}: '${type}' cannot be null`);
    return { ...common, bytes: new Uint8Array(), pointer: [] };
  }
  const range = value instanceof GPUBuffer ? { buffer: value } : value;
  const memory =
    range.buffer instanceof GPUBuffer ? onDevice(parameter, range, limits, place) : onHost(parameter, value, place);
  const { bytes, start = 0, size = bytes.length } = memory;

  const most = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, LARGEST_BINDING);
  if (start + size > most) throw new RangeError(`${place}: ${size} bytes are too many; the device binds ${most}`);
  const elementSize = layout?.size ?? 1;
  if (size % elementSize !== 0 && (parameter.isSlice || bytes)) {
    throw new RangeError(`${place}: expected a multiple of ${elementSize} bytes for '${type}', found ${size}`);
  }
  if (size < elementSize && parameter.needsElement) {
    throw new RangeError(`${place}: expected at least ${elementSize} bytes for '${type}', found ${size}`);
  }
  if (bytes && !endsWith(bytes, bytesOf(parameter.sentinel))) {
    throw new RangeError(`${place}: the last element is not the sentinel of '${type}'`);
  }
  const length = parameter.isSlice ? [size / elementSize - (parameter.hasSentinel ? 1 : 0), 0] : [];
  const copyBack = isWritable && size > 0 ? memory.copyBack : undefined;
  return { ...common, ...memory, size, copyBack, pointer: [start, binding, ...length] };
}

function overlap(firstStart, firstSize, secondStart, secondSize) {
  return Math.max(firstStart, secondStart) < Math.min(firstStart + firstSize, secondStart + secondSize);
}

/** Why two arguments, of which the kernel may write at least one, cannot go together. */
function conflictOf(first, second, limits) {
  if (first.bytes && second.bytes) {
    const [a, b] = [first.bytes, second.bytes];
    const isShared = a.buffer === b.buffer && overlap(a.byteOffset, a.length, b.byteOffset, b.length);
    return (isShared || (first.list?.length && first.list === second.list)) && "they overlap";
  }
  const [a, b] = [first.range, second.range];
  if (a?.buffer !== b?.buffer) return false;
  if (overlap(a.offset + first.start, first.size, b.offset + second.start, second.size)) return "they overlap";
  if (first.isWritable !== second.isWritable) return "WebGPU cannot bind one buffer both as read-only and as writable";
  const step = limits.minStorageBufferOffsetAlignment;
  return overlap(a.offset, a.size, b.offset, b.size) && `their bindings, which start at multiples of ${step}, overlap`;
}

export function checkOverlaps(memories, limits) {
  for (const [index, second] of memories.entries()) {
    for (const first of memories.slice(0, index)) {
      const conflict = (first.isWritable || second.isWritable) && conflictOf(first, second, limits);
      if (conflict) throw new TypeError(`${second.place} cannot go with ${show(first.name)}: ${conflict}`);
    }
  }
}
