// ---- The bits of floats, from f16 to f128

/** By width: the bits of the exponent, and those of the significand after its point. Only f80 stores the one before. */
const FLOAT_FORMATS = { 16: [5, 10], 32: [8, 23], 64: [11, 52], 80: [15, 63], 128: [15, 112] };

function floatFormatOf(width) {
  const [exponentBits, precision] = FLOAT_FORMATS[width];
  return {
    precision,
    one: 1n << BigInt(precision),
    fieldShift: BigInt(width - 1 - exponentBits),
    topField: 2 ** exponentBits - 1,
    leastExponent: 2 - 2 ** (exponentBits - 1) - precision,
  };
}

/**
 * A finite magnitude is `significand * 2 ** exponent`; otherwise `special` is `inf` or `nan`. With `isNearerBelow`, the
 * next smaller number is half as far away as the next larger.
 */
export function unpackFloat(width, bits) {
  const { one, fieldShift, topField, leastExponent } = floatFormatOf(width);
  const isNegative = BigInt.asIntN(width, bits) < 0n;
  const field = Number((bits >> fieldShift) & BigInt(topField));
  const fraction = bits & (one - 1n);
  if (field === topField) return { isNegative, special: fraction === 0n ? "inf" : "nan" };
  return {
    isNegative,
    significand: field === 0 ? fraction : one | fraction,
    exponent: leastExponent + Math.max(field - 1, 0),
    isNearerBelow: fraction === 0n && field > 1,
  };
}

export function floatFromBits(width, bits) {
  const { isNegative, special, significand, exponent } = unpackFloat(width, bits);
  if (special === "nan") return NaN;
  // In two steps, since the power alone may be out of range.
  const half = exponent >> 1;
  const magnitude = special ? Infinity : Number(significand) * 2 ** half * 2 ** (exponent - half);
  return isNegative ? -magnitude : magnitude;
}

/** The nearest quotient; of two, the even one. */
export function divideToNearest(dividend, divisor) {
  const quotient = dividend / divisor;
  const excess = 2n * (dividend % divisor) - divisor;
  return excess > 0n || (excess === 0n && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** Undefined if the number is finite, but too large. */
export function floatToBits(width, number) {
  const { precision, one, fieldShift, topField, leastExponent } = floatFormatOf(width);
  const [double] = new BigUint64Array(Float64Array.of(number).buffer);
  const { isNegative, special, significand, exponent } = unpackFloat(64, double);

  // The exponent's field and the fraction as one number, so that rounding may carry from one into the other.
  const infinity = BigInt(topField) * one;
  let magnitude = special === "nan" ? infinity + one / 2n : special ? infinity : 0n;
  if (significand) {
    const wanted = Math.max(exponent + significand.toString(2).length - 1 - precision, leastExponent);
    const shift = BigInt(wanted - exponent);
    const rounded = shift > 0n ? divideToNearest(significand, 1n << shift) : significand << -shift;
    magnitude = BigInt(wanted - leastExponent) * one + rounded;
    if (magnitude >= infinity) return undefined;
  }
  const leadingOne = width === 80 && magnitude >= one ? one : 0n;
  return (BigInt(isNegative) << BigInt(width - 1)) | ((magnitude / one) << fieldShift) | leadingOne | (magnitude % one);
}
