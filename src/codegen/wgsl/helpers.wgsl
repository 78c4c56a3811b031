// What the writer adds to a module that needs it. Each paragraph is one declaration, and is copied with its comment.
// A builtin or type that is new here must be added to `kPredeclared` in names.cpp.

// ---- Constants

// WGSL has no literal for an infinity or a NaN, and may drop the sign of a zero.
fn from_bits(bits: u32) -> f32 { return bitcast<f32>(bits); }

// Hides a constant: an overflow in a constant expression is an error.
fn at_run_time(value: u32) -> u32 { return value; }

// ---- Floats

// Gives `a`, in a way that keeps a driver from fusing or reordering the operations around it.
fn strict(a: f32, hidden_zero: u32) -> f32 { return bitcast<f32>(bitcast<u32>(a) + hidden_zero); }

// A driver may assume that there are no NaNs, but cannot see through a test of the bits.
fn is_nan(a: f32) -> bool { return (bitcast<u32>(a) & 0x7fffffffu) > 0x7f800000u; }

fn unordered(a: f32, b: f32) -> bool { return is_nan(a) | is_nan(b); }

fn equal(a: f32, b: f32) -> bool { return (a == b) & !unordered(a, b); }

fn less(a: f32, b: f32) -> bool { return (a < b) & !unordered(a, b); }

fn less_equal(a: f32, b: f32) -> bool { return (a <= b) & !unordered(a, b); }

fn greater(a: f32, b: f32) -> bool { return (a > b) & !unordered(a, b); }

fn greater_equal(a: f32, b: f32) -> bool { return (a >= b) & !unordered(a, b); }

fn less_or_greater(a: f32, b: f32) -> bool { return (a != b) & !unordered(a, b); }

fn min_number(a: f32, b: f32) -> f32 { return select_f32(select_f32(min_f32(a, b), a, is_nan(b)), b, is_nan(a)); }

fn max_number(a: f32, b: f32) -> f32 { return select_f32(select_f32(max_f32(a, b), a, is_nan(b)), b, is_nan(a)); }

// ---- Integers

// Some drivers get `%` wrong for negative numbers.
fn remainder_i32(a: i32, b: i32) -> i32 { return a - a / b * b; }

// The high word of the product.
fn mul_high(a: u32, b: u32) -> u32 {
  let low = (a & 0xffffu) * (b & 0xffffu);
  let left = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
  let right = (a & 0xffffu) * (b >> 16u) + (left & 0xffffu);
  return (a >> 16u) * (b >> 16u) + (left >> 16u) + (right >> 16u);
}

// ---- Integers of 64 bits, with the low word in `x`

fn sign_extend64(a: u32) -> vec2u { return vec2u(a, u32(i32(a) >> 31u)); }

fn add64(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn sub64(a: vec2u, b: vec2u) -> vec2u { return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x)); }

fn mul64(a: vec2u, b: vec2u) -> vec2u { return vec2u(a.x * b.x, mul_high(a.x, b.x) + a.x * b.y + a.y * b.x); }

fn equal64(a: vec2u, b: vec2u) -> bool { return (a.x == b.x) & (a.y == b.y); }

fn less64(a: vec2u, b: vec2u) -> bool { return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x)); }

fn signed_less64(a: vec2u, b: vec2u) -> bool { return (i32(a.y) < i32(b.y)) | ((a.y == b.y) & (a.x < b.x)); }

fn min64(a: vec2u, b: vec2u) -> vec2u { return select_vec2u(b, a, less64(a, b)); }

fn max64(a: vec2u, b: vec2u) -> vec2u { return select_vec2u(a, b, less64(a, b)); }

fn signed_min64(a: vec2u, b: vec2u) -> vec2u { return select_vec2u(b, a, signed_less64(a, b)); }

fn signed_max64(a: vec2u, b: vec2u) -> vec2u { return select_vec2u(a, b, signed_less64(a, b)); }

// Negates `a` if the top bit of `top` is set.
fn with_sign64(a: vec2u, top: u32) -> vec2u { return select_vec2u(a, sub64(vec2u(), a), top >= 0x80000000u); }

fn abs64(a: vec2u) -> vec2u { return with_sign64(a, a.y); }

fn shift_left64(a: vec2u, count: u32) -> vec2u {
  let by = count & 31u;
  let high = (a.y << by) | ((a.x >> 1u) >> (31u - by));
  return select_vec2u(vec2u(a.x << by, high), vec2u(0u, a.x << by), count >= 32u);
}

fn shift_right64(a: vec2u, count: u32) -> vec2u {
  let by = count & 31u;
  let low = (a.x >> by) | ((a.y << 1u) << (31u - by));
  return select_vec2u(vec2u(low, a.y >> by), vec2u(a.y >> by, 0u), count >= 32u);
}

fn signed_shift_right64(a: vec2u, count: u32) -> vec2u {
  let by = count & 31u;
  let low = (a.x >> by) | ((a.y << 1u) << (31u - by));
  let high = u32(i32(a.y) >> by);
  return select_vec2u(vec2u(low, high), sign_extend64(high), count >= 32u);
}

fn leading_zeros64(a: vec2u) -> u32 {
  return select_u32(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x), a.y == 0u);
}

// The quotient and the remainder. It takes a round for each bit that the quotient may have.
fn long_division64(a: vec2u, b: vec2u) -> vec4u {
  if (a.y | b.y) == 0u { return vec4u(a.x / b.x, 0u, a.x % b.x, 0u); }
  let top_bit = i32(leading_zeros64(b)) - i32(leading_zeros64(a));
  var divisor = shift_left64(b, u32(top_bit));
  var quotient = vec2u();
  var rest = a;
  for (var bit = top_bit; bit >= 0i; bit -= 1i) {
    let fits = !less64(rest, divisor);
    rest = select_vec2u(rest, sub64(rest, divisor), fits);
    quotient = shift_left64(quotient, 1u) | vec2u(u32(fits), 0u);
    divisor = shift_right64(divisor, 1u);
  }
  return vec4u(quotient, rest);
}

fn divide64(a: vec2u, b: vec2u) -> vec2u { return long_division64(a, b).xy; }

fn remainder64(a: vec2u, b: vec2u) -> vec2u { return long_division64(a, b).zw; }

fn signed_divide64(a: vec2u, b: vec2u) -> vec2u { return with_sign64(divide64(abs64(a), abs64(b)), a.y ^ b.y); }

fn signed_remainder64(a: vec2u, b: vec2u) -> vec2u { return with_sign64(remainder64(abs64(a), abs64(b)), a.y); }

// The bits of the nearest float, with ties to even.
fn nearest_float64(a: vec2u) -> u32 {
  let zeros = leading_zeros64(a);
  let top = shift_left64(a, zeros);
  let significand = top.y >> 8u;
  let dropped = (top.y & 0xffu) | u32(top.x != 0u);
  let rounds_up = dropped + (significand & 1u) > 0x80u;
  // The significand's first bit, and a carry out of it, each add one to the exponent.
  return select_u32(((189u - zeros) << 23u) + significand + u32(rounds_up), 0u, zeros == 64u);
}

fn u64_to_f32(a: vec2u) -> f32 { return bitcast<f32>(nearest_float64(a)); }

fn i64_to_f32(a: vec2u) -> f32 { return bitcast<f32>(nearest_float64(abs64(a)) | (a.y & 0x80000000u)); }

// Rounds the magnitude towards zero.
fn f32_to_u64(a: f32) -> vec2u {
  let bits = bitcast<u32>(a);
  let exponent = (bits >> 23u) & 0xffu;
  let top = vec2u(0u, (bits << 8u) | 0x80000000u);
  return select_vec2u(shift_right64(top, 190u - exponent), vec2u(), exponent < 127u);
}

fn f32_to_i64(a: f32) -> vec2u { return with_sign64(f32_to_u64(a), bitcast<u32>(a)); }

// ---- Groups and waves

struct Votes { latest: atomic<u32>, shown: u32 }

var<workgroup> group_votes: Votes;

// Whether any item of the group votes, as a value that the uniformity analysis trusts. Each call has a new `turn`.
fn any_item(vote: bool, turn: u32) -> bool {
  // Only the first to vote writes what all read.
  if vote && atomicExchange(&group_votes.latest, turn) != turn { group_votes.shown = turn; }
  return workgroupUniformLoad(&group_votes.shown) == turn;
}

fn half_ballot(vote: bool, is_second: bool) -> vec2u {
  let lanes = subgroupBallot(vote);
  return select_vec2u(lanes.xy, lanes.zw, is_second);
}

// ---- Atomics. WGSL cannot pass a pointer to shared memory or a buffer, so each array gets a copy of these.

// Gives the old value. WGSL's own may fail although that is the expected one.
fn compare_exchange(index: u32, expected: CELL, value: CELL) -> CELL {
  var old = expected;
  loop {
    let result = atomicCompareExchangeWeak(&ARRAY[index], expected, value);
    old = result.old_value;
    if result.exchanged | (old != expected) { break; }
  }
  return old;
}

fn atomic_signed_min(index: u32, value: u32) -> u32 {
  var old = atomicLoad(&ARRAY[index]);
  loop {
    let result = atomicCompareExchangeWeak(&ARRAY[index], old, u32(min_i32(i32(old), i32(value))));
    old = result.old_value;
    if result.exchanged { break; }
  }
  return old;
}

fn atomic_signed_max(index: u32, value: u32) -> u32 {
  var old = atomicLoad(&ARRAY[index]);
  loop {
    let result = atomicCompareExchangeWeak(&ARRAY[index], old, u32(max_i32(i32(old), i32(value))));
    old = result.old_value;
    if result.exchanged { break; }
  }
  return old;
}

// ---- Stand-ins. `min_u32` is printed as the builtin `min`, unless an entry point of that name hides it.

fn select_bool(no: bool, yes: bool, which: bool) -> bool { return (which & yes) | (!which & no); }

fn select_u32(no: u32, yes: u32, which: bool) -> u32 { if which { return yes; } return no; }

fn select_vec2u(no: vec2u, yes: vec2u, which: bool) -> vec2u { if which { return yes; } return no; }

fn select_f32(no: f32, yes: f32, which: bool) -> f32 { if which { return yes; } return no; }

fn min_u32(a: u32, b: u32) -> u32 { if b < a { return b; } return a; }

fn min_i32(a: i32, b: i32) -> i32 { if b < a { return b; } return a; }

fn min_f32(a: f32, b: f32) -> f32 { if b < a { return b; } return a; }

fn max_u32(a: u32, b: u32) -> u32 { if a < b { return b; } return a; }

fn max_i32(a: i32, b: i32) -> i32 { if a < b { return b; } return a; }

fn max_f32(a: f32, b: f32) -> f32 { if a < b { return b; } return a; }

fn abs_i32(a: i32) -> i32 { return max_i32(a, -a); }

fn abs_f32(a: f32) -> f32 { return bitcast<f32>(bitcast<u32>(a) & 0x7fffffffu); }

fn trunc_f32(a: f32) -> f32 {
  let bits = bitcast<u32>(a);
  let exponent = (bits >> 23u) & 0xffu;
  let fraction = select_u32(0x7fffffu >> min_u32(exponent - 127u, 31u), 0x7fffffffu, exponent < 127u);
  return bitcast<f32>(bits & ~fraction);
}

fn floor_f32(a: f32) -> f32 { return select_f32(trunc_f32(a), trunc_f32(a) - 1.0f, trunc_f32(a) > a); }

fn ceil_f32(a: f32) -> f32 { return select_f32(trunc_f32(a), trunc_f32(a) + 1.0f, trunc_f32(a) < a); }

fn fma_f32(a: f32, b: f32, c: f32) -> f32 { return a * b + c; }

fn sqrt_f32(a: f32) -> f32 { return 1.0f / inverseSqrt(a); }

fn exp_f32(a: f32) -> f32 { return exp2_f32(a * 1.442695041f); }

fn exp2_f32(a: f32) -> f32 { return pow(2.0f, a); }

fn log_f32(a: f32) -> f32 { return log2(a) * 0.693147181f; }

fn tan_f32(a: f32) -> f32 { return sin(a) / cos(a); }
