// ---- Values of JavaScript, and their bytes by the layouts of the kernel info

import { floatFromBits, floatToBits } from "./floats.js";

/** The name of its class, such as `Float32Array`. */
export function tagOf(value) {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

export function isList(value) {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** For a message. */
export function show(value) {
  if (typeof value === "string") return `'${value}'`;
  if (isList(value)) return `${tagOf(value)}(${value.length})`;
  return Object(value) === value ? tagOf(value) : String(value);
}

export function mismatch(place, expected, found) {
  return new TypeError(`${place}: expected ${expected}, found ${show(found)}`);
}

/** The description holds bytes as a string, one to a character. */
export function bytesOf(text) {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

/** Has no prototype, so that any name is only a name. */
export function readOnlyTable(items) {
  return Object.freeze(Object.setPrototypeOf(Object.fromEntries(items.map((item) => [item.name, item])), null));
}

/** A getter of a class counts, but not what every object inherits, such as `constructor`. */
export function fieldOf(object, name) {
  return Object.hasOwn(object, name) || !(name in Object.prototype) ? object[name] : undefined;
}

export function checkKeys(object, known, place) {
  const expected = known.length === 0 ? "no key" : known.map(show).join(", ");
  if (typeof object !== "object" || object === null || isList(object) || tagOf(object).startsWith("GPU")) {
    throw mismatch(place, `an object with ${expected}`, object);
  }
  const unknown = Object.keys(object).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new TypeError(`${place}: ${show(unknown)} is unknown; expected ${expected}`);
}

/** Calls `visit` with each field, its value and its place. */
function visitFields({ type, fields, isTuple }, value, place, visit) {
  if (!isTuple)
    checkKeys(
      value,
      fields.map(({ name }) => name),
      place,
    );
  else if (!isList(value) || value.length !== fields.length) {
    throw mismatch(place, `an array of ${fields.length} for '${type}'`, value);
  }
  fields.forEach((field, index) => {
    const part = isTuple ? value[index] : fieldOf(value, field.name);
    const inner = isTuple ? `${place}[${index}]` : `${place}.${field.name}`;
    if (part === undefined) throw new TypeError(`${inner} of type '${field.layout.type}' is missing`);
    visit(field, part, inner);
  });
}

function gatherFields({ fields, isTuple }, valueOf) {
  return isTuple ? fields.map(valueOf) : Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
}

function integerOf(layout, value, place) {
  const { type, bits, isSigned, members } = layout;
  if (members && typeof value === "string") {
    if (members.has(value)) return members.get(value);
    throw new RangeError(
      `${place}: '${type}' has no member ${show(value)}; it has ${[...members.keys()].map(show).join(", ")}`,
    );
  }
  if (typeof value !== "bigint" && !Number.isInteger(value)) {
    throw mismatch(place, `${members ? "a name" : "an integer"} for '${type}'`, value);
  }
  const integer = BigInt(value);
  const fits = integer === (isSigned ? BigInt.asIntN : BigInt.asUintN)(bits, integer);
  if (!fits || (layout.isExhaustive && ![...members.values()].includes(integer))) {
    throw new RangeError(`${place}: '${type}' cannot hold ${value}`);
  }
  if (typeof value === "number" && !Number.isSafeInteger(value)) {
    throw new RangeError(`${place}: ${value} is too large to be exact; pass a bigint`);
  }
  return integer;
}

/** The result is negative for a negative integer. */
export function scalarToBits(layout, value, place) {
  if (layout.kind === "bool") {
    if (typeof value !== "boolean") throw mismatch(place, "true or false", value);
    return BigInt(value);
  }
  if (layout.kind === "float") {
    if (typeof value !== "number") throw mismatch(place, `a number for '${layout.type}'`, value);
    const bits = floatToBits(layout.bits, value);
    if (bits === undefined) throw new RangeError(`${place}: '${layout.type}' cannot hold ${value}`);
    return bits;
  }
  if (!layout.fields) return integerOf(layout, value, place);
  let packed = 0n;
  visitFields(layout, value, place, (field, part, inner) => {
    packed |= BigInt.asUintN(field.layout.bits, scalarToBits(field.layout, part, inner)) << BigInt(field.offset);
  });
  return layout.isSigned ? BigInt.asIntN(layout.bits, packed) : packed;
}

/** Bits past those of the type are ignored. */
function scalarFromBits(layout, bits) {
  if (layout.kind === "bool") return (bits & 1n) === 1n;
  if (layout.kind === "float") return floatFromBits(layout.bits, bits);
  if (layout.fields) return gatherFields(layout, (field) => scalarFromBits(field.layout, bits >> BigInt(field.offset)));
  const integer = (layout.isSigned ? BigInt.asIntN : BigInt.asUintN)(layout.bits, bits);
  const member = [...(layout.members ?? [])].find(([, value]) => value === integer);
  return member?.[0] ?? (layout.bits > 32 ? integer : Number(integer));
}

export function encodeList(element, values, bytes, offset, place) {
  for (let index = 0; index < values.length; ++index) {
    encodeValue(element, values[index], bytes, offset + index * element.size, `${place}[${index}]`);
  }
}

/** `place` starts the message of an error. */
export function encodeValue(layout, value, bytes, offset, place) {
  const { type, kind, size } = layout;
  if (kind === "struct") {
    visitFields(layout, value, place, (field, part, inner) => {
      encodeValue(field.layout, part, bytes, offset + field.offset, inner);
    });
  } else if (kind === "array") {
    const { element, length } = layout;
    if (!isList(value) || value.length !== length) throw mismatch(place, `an array of ${length} for '${type}'`, value);
    encodeList(element, value, bytes, offset, place);
    bytes.set(bytesOf(layout.sentinel), offset + length * element.size);
  } else if (kind === "bytes") {
    if (tagOf(value) !== "Uint8Array" || value.length !== size) {
      throw mismatch(place, `Uint8Array(${size}) for '${type}'`, value);
    }
    bytes.set(value, offset);
  } else {
    let bits = scalarToBits(layout, value, place);
    for (let index = 0; index < size; ++index, bits >>= 8n) bytes[offset + index] = Number(bits & 0xffn);
  }
}

export function decodeList(element, length, bytes, offset) {
  return Array.from({ length }, (_, index) => decodeValue(element, bytes, offset + index * element.size));
}

export function decodeValue(layout, bytes, offset) {
  const { kind, size } = layout;
  if (kind === "struct")
    return gatherFields(layout, (field) => decodeValue(field.layout, bytes, offset + field.offset));
  if (kind === "array") return decodeList(layout.element, layout.length, bytes, offset);
  const own = bytes.slice(offset, offset + size);
  if (kind === "bytes") return own;
  return scalarFromBits(
    layout,
    own.reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n),
  );
}
