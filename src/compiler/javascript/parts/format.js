// ---- Messages: templates and their values, as Zig's std.fmt shows them. A string here holds one byte to a character.

import { formatFloat } from "./decimal.js";

const TEMPLATE_PART = /\{\{|\}\}|\{([^ }]*) ?([^:}]*)(?::(?:(.)?([<^>]))?(\d*)(?:\.(\d*))?)?\}|[^{}]+/gs;
const BASES = { b: 2, o: 8, x: 16, X: 16 };

function textOf(bytes) {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

function pad(text, { fill, alignment, width }) {
  const spare = Math.max(width - text.length, 0);
  const before = { "<": 0, "^": spare >> 1, ">": spare }[alignment];
  return fill.repeat(before) + text + fill.repeat(spare - before);
}

function inCase(digits, { specifier }) {
  return specifier === "X" ? digits.toUpperCase() : digits;
}

function formatInteger(value, isSigned, options) {
  if (options.specifier === "u") {
    return textOf(
      new TextEncoder().encode(value < 0n || value > 0x10ffffn ? "\ufffd" : String.fromCodePoint(Number(value))),
    );
  }
  if (options.specifier === "c") return pad(String.fromCharCode(Number(value & 0xffn)), options);
  // Given a width, a signed type always shows its sign.
  const sign = value < 0n ? "-" : isSigned && options.width !== 0 ? "+" : "";
  return pad(sign + inCase((value < 0n ? -value : value).toString(BASES[options.specifier] ?? 10), options), options);
}

function formatText(text, options) {
  if (BASES[options.specifier] !== 16) return pad(text, options);
  return inCase(
    text.replace(/./gs, (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")),
    options,
  );
}

/** `take` gives the next words. The result is undefined if they do not hold the value. */
function formatValue(type, options, take, errors) {
  if (type === "error") {
    const name = errors[take(1)?.[0] - 1];
    return name && formatText(name, options);
  }
  if (type === "text") {
    const length = take(1)?.[0];
    const words = length === undefined ? undefined : take(Math.ceil(length / 4));
    return words && formatText(textOf(new Uint8Array(words.buffer, words.byteOffset, length)), options);
  }
  const width = Number(type.slice(1));
  const bits = take(Math.ceil(width / 32))?.reduceRight((high, word) => (high << 32n) | BigInt(word), 0n);
  if (bits === undefined) return undefined;
  if (type[0] === "f") return pad(formatFloat(width, bits, options), options);
  const isSigned = type[0] === "i";
  return formatInteger((isSigned ? BigInt.asIntN : BigInt.asUintN)(width, bits), isSigned, options);
}

/** A message that a kernel has damaged ends in dots. */
export function formatMessage(words, { templates, errors }) {
  let at = 0;
  const take = (count) => (at + count > words.length ? undefined : words.subarray(at, (at += count)));
  let text = "";
  while (at < words.length) {
    const template = templates[words[at++]];
    if (template === undefined) return `${text}...`;
    for (const [part, type, specifier, fill, alignment, width, precision] of template.matchAll(TEMPLATE_PART)) {
      if (type === undefined) {
        text += part === "{{" || part === "}}" ? part[0] : part;
        continue;
      }
      const options = {
        specifier,
        fill: fill ?? (alignment === undefined && width?.startsWith("0") ? "0" : " "),
        alignment: alignment ?? ">",
        width: Number(width ?? 0),
        precision: precision ? Number(precision) : undefined,
      };
      const shown = formatValue(type, options, take, errors);
      if (shown === undefined) return `${text}...`;
      text += shown;
    }
  }
  return text;
}
