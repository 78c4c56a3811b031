// ---- Floats as text. A decimal here is `digits * 10 ** power`.

import { divideToNearest, unpackFloat } from "./floats.js";

/** The one with the fewest digits that reads back as this float; of several, the nearest. */
function shortestDecimal({ significand, exponent, isNearerBelow }) {
  if (significand === 0n) return { digits: 0n, power: 0 };
  const bitCount = significand.toString(2).length + exponent;
  for (let power = Math.ceil(bitCount * Math.log10(2)); ; --power) {
    // As whole numbers on one scale: a step of the last digit, and a quarter of a step of the significand.
    const step = (10n ** BigInt(Math.max(power, 0))) << BigInt(Math.max(2 - exponent, 0));
    const quarter = (10n ** BigInt(Math.max(-power, 0))) << BigInt(Math.max(exponent - 2, 0));
    const exact = 4n * significand * quarter;
    const nearest = divideToNearest(exact, step);
    for (const digits of [nearest, nearest + 1n]) {
      const error = digits * step - exact;
      const room = error < 0n ? (isNearerBelow ? 1n : 2n) * quarter + error : 2n * quarter - error;
      // What lies half way reads as the even significand.
      if (room > 0n || (room === 0n && significand % 2n === 0n)) return { digits, power };
    }
  }
}

/** The digits of the decimal with this `power`. Halves go up. */
function digitsAt(decimal, power) {
  if (power <= decimal.power) return decimal.digits * 10n ** BigInt(decimal.power - power);
  const step = 10n ** BigInt(power - decimal.power);
  return (decimal.digits + step / 2n) / step;
}

function withPoint(digits, places) {
  const text = digits.padStart(places + 1, "0");
  return places === 0 ? text : `${text.slice(0, -places)}.${text.slice(-places)}`;
}

function positional(decimal, places = Math.max(-decimal.power, 0)) {
  return withPoint(String(digitsAt(decimal, -places)), places);
}

function scientific(decimal, places = String(decimal.digits).length - 1) {
  const exponent = decimal.power + String(decimal.digits).length - 1;
  const digits = String(digitsAt(decimal, exponent - places));
  const hasCarried = digits.length > places + 1;
  return `${withPoint(digits.slice(0, places + 1), places)}e${exponent + Number(hasCarried)}`;
}

export function formatFloat(width, bits, { specifier, precision }) {
  const parts = unpackFloat(width, bits);
  const notation = specifier === "e" || specifier === "E" ? scientific : positional;
  return (parts.isNegative ? "-" : "") + (parts.special ?? notation(shortestDecimal(parts), precision));
}
