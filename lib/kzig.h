/* Support for the C that kzig writes with -ofmt=c. It needs C11 with the GNU extensions of gcc or clang, on a
 * 64-bit little-endian machine. It includes nothing, so that no name from the C library can meet a Zig one.
 */

#ifndef KZIG_H
#define KZIG_H

_Static_assert(sizeof(long) == 8 && sizeof(void*) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "this C was written for a 64-bit little-endian target");

/* These warn of things that a correct Zig program may do: ignore a parameter or a store, copy an undefined
 * value, under-align a value, compare with a type's limit, or name a bad address on a path that a safety
 * check cuts off. */
#pragma GCC diagnostic ignored "-Wpragmas"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#endif
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#pragma GCC diagnostic ignored "-Wunterminated-string-initialization"
#pragma GCC diagnostic ignored "-Wpsabi"
#pragma GCC diagnostic ignored "-Wpacked-not-aligned"

/* ---- Types. Zig may read any memory as any type, so each of them may alias. */

#define KZ_ALIAS __attribute__((may_alias))
#define KZ_ALIGN(n) __attribute__((aligned(n)))
#define KZ_PACKED __attribute__((packed))
#define KZ_VECTOR(bytes) __attribute__((vector_size(bytes)))
#define KZ_STATIC static __attribute__((unused))
#define KZ_INLINE KZ_STATIC inline

typedef unsigned char u8;
typedef unsigned short KZ_ALIAS u16;
typedef unsigned int KZ_ALIAS u32;
typedef unsigned long KZ_ALIAS u64;
typedef unsigned __int128 KZ_ALIAS u128;
typedef signed char i8;
typedef short KZ_ALIAS i16;
typedef int KZ_ALIAS i32;
typedef long KZ_ALIAS i64;
typedef __int128 KZ_ALIAS i128;
typedef void* KZ_ALIAS ptr;
/* 0 or 1. Unlike a _Bool, an undefined one may be copied. */
typedef unsigned char boolean;

#define KZ_U128(high, low) ((u128)(high) << 64 | (low))

/* ---- Symbols and calls */

/* A link name that is not an identifier. gcc hands it to the assembler as it is. */
#ifdef __clang__
#define KZ_QUOTED(name) name
#else
#define KZ_QUOTED(name) "\"" name "\""
#endif

/* Where a tail call cannot be demanded, the optimiser makes it. */
#if __has_attribute(musttail)
#define KZ_TAIL __attribute__((musttail))
#define KZ_TAIL_CALLER
#else
#define KZ_TAIL
#define KZ_TAIL_CALLER __attribute__((optimize("O2")))
#endif

/* clang's sanitizer puts a function's type before its code. A naked function has no type to hold a call
 * against, and an aligned one would lose its alignment. */
#ifdef __clang__
#define KZ_NO_PREFIX __attribute__((no_sanitize("function")))
#else
#define KZ_NO_PREFIX
#endif
#define KZ_NAKED __attribute__((naked)) KZ_NO_PREFIX
#define KZ_ALIGN_CODE(n) KZ_ALIGN(n) KZ_NO_PREFIX

/* Assembly outside any function starts in the text section, whatever the C compiler wrote before it. */
#define KZ_ASSEMBLY(text) __asm__(".pushsection .text\n" text "\n.popsection")

/* Hides from the C compiler what a pointer points to. */
KZ_INLINE ptr kz_opaque(ptr address) {
  __asm__("" : "+r"(address));
  return address;
}

#if defined(__clang__)
#define KZ_BREAKPOINT() __builtin_debugtrap()
#elif defined(__x86_64__)
#define KZ_BREAKPOINT() __asm__ volatile("int3")
#elif defined(__aarch64__)
#define KZ_BREAKPOINT() __asm__ volatile("brk #0xf000")
#else
#define KZ_BREAKPOINT() __asm__ volatile("ebreak")
#endif

/* ---- Memory */

/* The T at an address that is less aligned than T. */
#define KZ_UNALIGNED(T, address) (((struct KZ_PACKED KZ_ALIAS { T value; }*)(address))->value)

#define KZ_BIT_CAST(To, From, value) \
  (((union {                         \
     From from;                      \
     To to;                          \
   }){.from = (value)})              \
       .to)

#define KZ_UNDEFINE(object) __builtin_memset((void*)&(object), 0xaa, sizeof(object))
#define KZ_CLEAR(object) __builtin_memset(&(object), 0, sizeof(object))

/* Unlike C's, these take any address when there is nothing to do. */
KZ_INLINE void kz_memcpy(void* to, const void* from, u64 size) {
  if (size != 0) __builtin_memcpy(to, from, size);
}
KZ_INLINE void kz_memmove(void* to, const void* from, u64 size) {
  if (size != 0) __builtin_memmove(to, from, size);
}
KZ_INLINE void kz_memset(void* to, u8 byte, u64 size) {
  if (size != 0) __builtin_memset(to, byte, size);
}

KZ_INLINE void kz_volatile_move(volatile void* to, const volatile void* from, u64 size) {
  for (u64 done = 0; done < size; ++done) {
    const u64 at = (u64)to <= (u64)from ? done : size - 1 - done;
    ((volatile u8*)to)[at] = ((const volatile u8*)from)[at];
  }
}

/* ---- Strings of bits, of which the lowest comes first */

#define KZ_BIT(bytes, at) ((bytes)[(at) / 8] >> (at) % 8 & 1)

KZ_INLINE void kz_set_bit(u8* bytes, u64 at, unsigned bit) {
  bytes[at / 8] = (u8)((bytes[at / 8] & ~(1u << at % 8)) | bit << at % 8);
}

/* Gives `to`. */
KZ_INLINE void* kz_copy_bits(void* to, u64 to_bit, const void* from, u64 from_bit, u64 count) {
  u64 done = 0;
  if ((to_bit | from_bit) % 8 == 0) {
    done = count / 8 * 8;
    kz_memcpy((u8*)to + to_bit / 8, (const u8*)from + from_bit / 8, count / 8);
  }
  for (; done < count; ++done) kz_set_bit(to, to_bit + done, KZ_BIT((const u8*)from, from_bit + done));
  return to;
}

/* A lane of a vector whose lanes are narrower than their type, and are packed with no padding. */
#define KZ_LANE(T, width, bytes, index) \
  (*(T*)kz_copy_bits((u128[(sizeof(T) + 15) / 16]){0}, 0, bytes, (index) * (u64)(width), width))
#define KZ_SET_LANE(T, width, bytes, index, value) \
  kz_copy_bits(bytes, (index) * (u64)(width), (T[]){value}, 0, width)

/* Copies `count` logical bits between two arrays, whose elements have `width` bits and lie `stride` bytes
 * apart. */
KZ_INLINE void kz_recast(void* to, u64 to_width, u64 to_stride, const void* from, u64 from_width,
                         u64 from_stride, u64 count) {
  for (u64 done = 0; done < count;) {
    const u64 to_bit = done % to_width, from_bit = done % from_width;
    const u64 run = to_width - to_bit < from_width - from_bit ? to_width - to_bit : from_width - from_bit;
    kz_copy_bits((u8*)to + done / to_width * to_stride, to_bit,
                 (const u8*)from + done / from_width * from_stride, from_bit, run);
    done += run;
  }
}

/* ---- Integers of up to 128 bits. The spare bits of a value always repeat its sign, or are 0. */

#define KZ_SIGN_EXTEND(W, bits, value) ((i##W)((u##W)(value) << (W - (bits))) >> (W - (bits)))

/* The operand is unsigned and has `bits` bits. */
KZ_INLINE u32 kz_clz64(u64 a, u32 bits) { return a == 0 ? bits : (u32)__builtin_clzl(a) - (64 - bits); }
KZ_INLINE u32 kz_ctz64(u64 a, u32 bits) { return a == 0 ? bits : (u32)__builtin_ctzl(a); }
KZ_INLINE u32 kz_pop_count64(u64 a, u32 bits) { return (u32)__builtin_popcountl(a); }
KZ_INLINE u64 kz_byte_swap64(u64 a, u32 bits) { return __builtin_bswap64(a) >> (64 - bits); }
KZ_INLINE u64 kz_bit_reverse64(u64 a, u32 bits) {
  a = (a & 0x5555555555555555) << 1 | (a >> 1 & 0x5555555555555555);
  a = (a & 0x3333333333333333) << 2 | (a >> 2 & 0x3333333333333333);
  a = (a & 0x0f0f0f0f0f0f0f0f) << 4 | (a >> 4 & 0x0f0f0f0f0f0f0f0f);
  return kz_byte_swap64(a, bits);
}

KZ_INLINE u32 kz_clz128(u128 a, u32 bits) {
  return a >> 64 != 0 ? kz_clz64((u64)(a >> 64), bits - 64) : bits - 64 + kz_clz64((u64)a, 64);
}
KZ_INLINE u32 kz_ctz128(u128 a, u32 bits) {
  return (u64)a != 0 ? kz_ctz64((u64)a, 64) : 64 + kz_ctz64((u64)(a >> 64), bits - 64);
}
KZ_INLINE u32 kz_pop_count128(u128 a, u32 bits) {
  return kz_pop_count64((u64)a, 64) + kz_pop_count64((u64)(a >> 64), bits - 64);
}
KZ_INLINE u128 kz_byte_swap128(u128 a, u32 bits) {
  return KZ_U128(kz_byte_swap64((u64)a, 64), kz_byte_swap64((u64)(a >> 64), 64)) >> (128 - bits);
}
KZ_INLINE u128 kz_bit_reverse128(u128 a, u32 bits) {
  return KZ_U128(kz_bit_reverse64((u64)a, 64), kz_bit_reverse64((u64)(a >> 64), 64)) >> (128 - bits);
}

/* ---- Wider integers: `n` limbs of two's complement, lowest first. The first operand receives the result. */

#define KZ_LIMBS(value) ((const u64*)(const u128[]){(u128)(value)})
#define KZ_LOW_128(limbs) kz_wide_window(limbs, 2, 0)

/* What a limb above the last one would be. */
KZ_INLINE u64 kz_wide_fill(const u64* a, u32 n, boolean is_signed) {
  return is_signed ? -(a[n - 1] >> 63) : 0;
}

/* Makes the bits from `bits` upwards repeat the sign, or be 0. */
KZ_INLINE void kz_wide_wrap(u64* a, u32 n, u32 bits, boolean is_signed) {
  const u64 fill = is_signed ? -(u64)KZ_BIT((const u8*)a, bits - 1) : 0;
  for (u32 i = bits / 64; i < n; ++i) {
    const u64 kept = i == bits / 64 ? (1ul << bits % 64) - 1 : 0;
    a[i] = (a[i] & kept) | (fill & ~kept);
  }
}

KZ_INLINE void kz_wide_resize(u64* a, u32 n, const u64* from, u32 from_n, boolean is_signed) {
  for (u32 i = 0; i < n; ++i) a[i] = i < from_n ? from[i] : kz_wide_fill(from, from_n, is_signed);
}

KZ_INLINE int kz_wide_compare(const u64* a, const u64* b, u32 n, boolean is_signed) {
  if (is_signed && a[n - 1] != b[n - 1]) return (i64)a[n - 1] < (i64)b[n - 1] ? -1 : 1;
  for (u32 i = n; i-- > 0;) {
    if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
  }
  return 0;
}

KZ_INLINE void kz_wide_and(u64* a, const u64* b, u32 n) {
  for (u32 i = 0; i < n; ++i) a[i] &= b[i];
}
KZ_INLINE void kz_wide_or(u64* a, const u64* b, u32 n) {
  for (u32 i = 0; i < n; ++i) a[i] |= b[i];
}
KZ_INLINE void kz_wide_xor(u64* a, const u64* b, u32 n) {
  for (u32 i = 0; i < n; ++i) a[i] ^= b[i];
}

KZ_INLINE void kz_wide_add(u64* a, const u64* b, u32 n) {
  u128 sum = 0;
  for (u32 i = 0; i < n; ++i) a[i] = (u64)(sum = (sum >> 64) + a[i] + b[i]);
}

KZ_INLINE void kz_wide_sub(u64* a, const u64* b, u32 n) {
  u128 sum = (u128)1 << 64;
  for (u32 i = 0; i < n; ++i) a[i] = (u64)(sum = (sum >> 64) + a[i] + ~b[i]);
}

KZ_INLINE void kz_wide_negate(u64* a, u32 n) {
  u128 sum = (u128)1 << 64;
  for (u32 i = 0; i < n; ++i) a[i] = (u64)(sum = (sum >> 64) + ~a[i]);
}

/* Gives whether it was negative. */
KZ_INLINE boolean kz_wide_abs(u64* a, u32 n, boolean is_signed) {
  if (kz_wide_fill(a, n, is_signed) == 0) return 0;
  kz_wide_negate(a, n);
  return 1;
}

/* From the top down, so that each limb of `a` is read before a partial product reaches it. */
KZ_INLINE void kz_wide_mul(u64* a, const u64* b, u32 n) {
  for (u32 i = n; i-- > 0;) {
    const u64 factor = a[i];
    u128 sum = 0;
    a[i] = 0;
    for (u32 j = 0; factor != 0 && i + j < n; ++j)
      a[i + j] = (u64)(sum = (sum >> 64) + (u128)factor * b[j] + a[i + j]);
  }
}

KZ_INLINE void kz_wide_shl(u64* a, u32 n, u32 amount) {
  const u32 skip = amount / 64;
  for (u32 i = n; i-- > 0;) {
    a[i] = (u64)(KZ_U128(i >= skip ? a[i - skip] : 0, i > skip ? a[i - skip - 1] : 0) << amount % 64 >> 64);
  }
}

KZ_INLINE void kz_wide_shr(u64* a, u32 n, u32 amount, boolean is_signed) {
  const u64 fill = kz_wide_fill(a, n, is_signed);
  for (u32 i = 0, from = amount / 64; i < n; ++i, ++from) {
    a[i] = (u64)(KZ_U128(from + 1 < n ? a[from + 1] : fill, from < n ? a[from] : fill) >> amount % 64);
  }
}

/* The 128 bits from `start` upwards. */
KZ_INLINE u128 kz_wide_window(const u64* a, u32 n, u32 start) {
  u128 window = 0;
  kz_copy_bits(&window, 0, a, start, 64 * n - start < 128 ? 64 * n - start : 128);
  return window;
}

/* These five take an unsigned operand of `bits` bits. */
KZ_INLINE u32 kz_wide_clz(const u64* a, u32 n, u32 bits) {
  while (n > 0 && a[n - 1] == 0) --n;
  return n == 0 ? bits : bits + kz_clz64(a[n - 1], 64) - 64 * n;
}
KZ_INLINE u32 kz_wide_ctz(const u64* a, u32 n, u32 bits) {
  for (u32 i = 0; i < n; ++i) {
    if (a[i] != 0) return 64 * i + kz_ctz64(a[i], 64);
  }
  return bits;
}
KZ_INLINE u32 kz_wide_pop_count(const u64* a, u32 n, u32 bits) {
  u32 count = 0;
  for (u32 i = 0; i < n; ++i) count += kz_pop_count64(a[i], 64);
  return count;
}
KZ_INLINE void kz_wide_byte_swap(u64* a, const u64* from, u32 n, u32 bits) {
  for (u32 i = 0; i < n; ++i) a[i] = kz_byte_swap64(from[n - 1 - i], 64);
  kz_wide_shr(a, n, 64 * n - bits, 0);
}
KZ_INLINE void kz_wide_bit_reverse(u64* a, const u64* from, u32 n, u32 bits) {
  for (u32 i = 0; i < n; ++i) a[i] = kz_bit_reverse64(from[n - 1 - i], 64);
  kz_wide_shr(a, n, 64 * n - bits, 0);
}

/* Unsigned. Sets the bits of `quotient`, which starts as 0; leaves the remainder in `a`, and spoils `b`. */
KZ_INLINE void kz_wide_divide_unsigned(u64* quotient, u64* a, u64* b, u32 n) {
  const u32 a_zeros = kz_wide_clz(a, n, 64 * n), b_zeros = kz_wide_clz(b, n, 64 * n);
  if (b_zeros >= 64 * (n - 1)) {
    u64 rest = 0;
    for (u32 i = n; i-- > 0; a[i] = 0) {
      quotient[i] = (u64)(KZ_U128(rest, a[i]) / b[0]);
      rest = a[i] - quotient[i] * b[0];
    }
    a[0] = rest;
  } else if (b_zeros >= a_zeros) {
    kz_wide_shl(b, n, b_zeros - a_zeros);
    for (u32 bit = b_zeros - a_zeros + 1; bit-- > 0; kz_wide_shr(b, n, 1, 0)) {
      if (kz_wide_compare(a, b, n, 0) < 0) continue;
      kz_wide_sub(a, b, n);
      kz_set_bit((u8*)quotient, bit, 1);
    }
  }
}

/* The same, rounding towards zero. */
KZ_INLINE void kz_wide_divide(u64* quotient, u64* a, u64* b, u32 n, boolean is_signed) {
  const boolean a_is_negative = kz_wide_abs(a, n, is_signed), b_is_negative = kz_wide_abs(b, n, is_signed);
  kz_wide_divide_unsigned(quotient, a, b, n);
  if (a_is_negative != b_is_negative) kz_wide_negate(quotient, n);
  if (a_is_negative) kz_wide_negate(a, n);
}

/* A wide integer, ready to be rounded once to any float: `head` times 2 to the `exponent`. The lowest bit of
 * `head` also stands for all those that were dropped. */
typedef struct {
  u128 head;
  u32 exponent;
  boolean is_negative;
} kz_scaled;

KZ_INLINE kz_scaled kz_wide_scale(u64* a, u32 n, boolean is_signed) {
  const boolean is_negative = kz_wide_abs(a, n, is_signed);
  const u32 length = 64 * n - kz_wide_clz(a, n, 64 * n);
  const u32 exponent = length > 128 ? length - 128 : 0;
  return (kz_scaled){kz_wide_window(a, n, exponent) | (kz_wide_ctz(a, n, 64 * n) < exponent), exponent,
                     is_negative};
}

/* The whole part of the binary128 float with this encoding. `a` starts as 0. */
KZ_INLINE void kz_wide_from_float(u64* a, u32 n, u128 encoding) {
  const u128 leading_one = (u128)1 << 112, significand = (encoding & (leading_one - 1)) | leading_one;
  const i32 exponent = (i32)(encoding >> 112 & 0x7fff) - 16383 - 112;
  a[0] = (u64)significand;
  a[1] = (u64)(significand >> 64);
  if (exponent < 0) kz_wide_shr(a, n, (u32)-exponent, 0);
  if (exponent > 0) kz_wide_shl(a, n, (u32)exponent);
  if (encoding >> 127 != 0) kz_wide_negate(a, n);
}

/* Defines the integer type T of N limbs, and its operations, which take and give values and wrap around. */
/* clang-format off */
#define KZ_WIDE(T, N, BITS, SIGNED)                                                                                    \
  typedef struct KZ_ALIAS KZ_ALIGN(16) { u64 limb[N]; } T;                                                             \
  KZ_INLINE T T##_wrap(T a) { kz_wide_wrap(a.limb, N, BITS, SIGNED); return a; }                                       \
  KZ_INLINE T T##_resize(const u64 *from, u32 n, boolean is_signed) {                                                  \
    T a; kz_wide_resize(a.limb, N, from, n, is_signed); return T##_wrap(a); }                                          \
  KZ_INLINE int T##_compare(T a, T b) { return kz_wide_compare(a.limb, b.limb, N, SIGNED); }                           \
  KZ_INLINE T T##_and(T a, T b) { kz_wide_and(a.limb, b.limb, N); return a; }                                          \
  KZ_INLINE T T##_or(T a, T b) { kz_wide_or(a.limb, b.limb, N); return a; }                                            \
  KZ_INLINE T T##_xor(T a, T b) { kz_wide_xor(a.limb, b.limb, N); return a; }                                          \
  KZ_INLINE T T##_add(T a, T b) { kz_wide_add(a.limb, b.limb, N); return T##_wrap(a); }                                \
  KZ_INLINE T T##_sub(T a, T b) { kz_wide_sub(a.limb, b.limb, N); return T##_wrap(a); }                                \
  KZ_INLINE T T##_mul(T a, T b) { kz_wide_mul(a.limb, b.limb, N); return T##_wrap(a); }                                \
  KZ_INLINE T T##_div(T a, T b) { T q = {{0}}; kz_wide_divide(q.limb, a.limb, b.limb, N, SIGNED); return q; }          \
  KZ_INLINE T T##_rem(T a, T b) { T q = {{0}}; kz_wide_divide(q.limb, a.limb, b.limb, N, SIGNED); return a; }          \
  KZ_INLINE T T##_shl(T a, u32 amount) { kz_wide_shl(a.limb, N, amount); return T##_wrap(a); }                         \
  KZ_INLINE T T##_shr(T a, u32 amount) { kz_wide_shr(a.limb, N, amount, SIGNED); return a; }                           \
  KZ_INLINE u32 T##_clz(T a) { return kz_wide_clz(a.limb, N, BITS); }                                                  \
  KZ_INLINE u32 T##_ctz(T a) { return kz_wide_ctz(a.limb, N, BITS); }                                                  \
  KZ_INLINE u32 T##_pop_count(T a) { return kz_wide_pop_count(a.limb, N, BITS); }                                      \
  KZ_INLINE T T##_byte_swap(T a) { T r; kz_wide_byte_swap(r.limb, a.limb, N, BITS); return r; }                        \
  KZ_INLINE T T##_bit_reverse(T a) { T r; kz_wide_bit_reverse(r.limb, a.limb, N, BITS); return r; }                    \
  KZ_INLINE kz_scaled T##_scale(T a) { return kz_wide_scale(a.limb, N, SIGNED); }                                      \
  KZ_INLINE T T##_from_float(f128 x) {                                                                                 \
    T a = {{0}}; kz_wide_from_float(a.limb, N, KZ_BIT_CAST(u128, f128, x)); return a; }

/* ---- Floats. Their routines are the C library's, under names of our own. */

/* Defines the operations of F by those of the type W, whose routines' names end in SUFFIX. */
#define KZ_FLOAT_FUNCTION(F, W, SUFFIX, name, c_name)                                                                  \
  KZ_INLINE F F##_##name(F a) { return (F)KZ_LIBM_##W(c_name, SUFFIX)((W)a); }
#define KZ_FLOAT(F, W, SUFFIX)                                                                                         \
  KZ_FLOAT_FUNCTION(F, W, SUFFIX, abs, fabs)    KZ_FLOAT_FUNCTION(F, W, SUFFIX, sqrt, sqrt)                            \
  KZ_FLOAT_FUNCTION(F, W, SUFFIX, sin, sin)     KZ_FLOAT_FUNCTION(F, W, SUFFIX, cos, cos)                              \
  KZ_FLOAT_FUNCTION(F, W, SUFFIX, tan, tan)     KZ_FLOAT_FUNCTION(F, W, SUFFIX, exp, exp)                              \
  KZ_FLOAT_FUNCTION(F, W, SUFFIX, exp2, exp2)   KZ_FLOAT_FUNCTION(F, W, SUFFIX, log, log)                              \
  KZ_FLOAT_FUNCTION(F, W, SUFFIX, log2, log2)   KZ_FLOAT_FUNCTION(F, W, SUFFIX, log10, log10)                          \
  KZ_FLOAT_FUNCTION(F, W, SUFFIX, floor, floor) KZ_FLOAT_FUNCTION(F, W, SUFFIX, ceil, ceil)                            \
  KZ_FLOAT_FUNCTION(F, W, SUFFIX, trunc, trunc) KZ_FLOAT_FUNCTION(F, W, SUFFIX, round, round)                          \
  KZ_INLINE F F##_rem(F a, F b) { return (F)KZ_LIBM_##W(fmod, SUFFIX)((W)a, (W)b); }                                   \
  KZ_INLINE F F##_min(F a, F b) { return a < b || b != b ? a : b; }                                                    \
  KZ_INLINE F F##_max(F a, F b) { return a > b || b != b ? a : b; }                                                    \
  KZ_INLINE F F##_from_scaled(kz_scaled a) {                                                                           \
    F result = (F)a.head;                                                                                              \
    for (u32 i = 0; i < a.exponent; ++i) result = (F)(result + result);                                                \
    return a.is_negative ? -result : result; }
/* clang-format on */

#define KZ_LIBM_f32(name, suffix) __builtin_##name##suffix
#define KZ_LIBM_f64 KZ_LIBM_f32
#define KZ_LIBM_f80 KZ_LIBM_f32

typedef float KZ_ALIAS f32;
KZ_FLOAT(f32, f32, f)
#define f32_mul_add __builtin_fmaf

typedef double KZ_ALIAS f64;
KZ_FLOAT(f64, f64, )
#define f64_mul_add __builtin_fma

#ifdef __x86_64__
typedef long double KZ_ALIAS f80;
KZ_FLOAT(f80, f80, l)
#define f80_mul_add __builtin_fmal

/* gcc has no builtins for most of these. */
typedef __float128 KZ_ALIAS f128;
#define KZ_LIBM_f128(name, suffix) kz_libm_##name
#define KZ_IMPORT(name, ...) f128 kz_libm_##name(__VA_ARGS__) __asm__(#name "f128");
/* clang-format off */
KZ_IMPORT(fabs, f128)  KZ_IMPORT(sqrt, f128)  KZ_IMPORT(sin, f128)   KZ_IMPORT(cos, f128)
KZ_IMPORT(tan, f128)   KZ_IMPORT(exp, f128)   KZ_IMPORT(exp2, f128)  KZ_IMPORT(log, f128)
KZ_IMPORT(log2, f128)  KZ_IMPORT(log10, f128) KZ_IMPORT(floor, f128) KZ_IMPORT(ceil, f128)
KZ_IMPORT(trunc, f128) KZ_IMPORT(round, f128) KZ_IMPORT(fmod, f128, f128) KZ_IMPORT(fma, f128, f128, f128)
/* clang-format on */
#else
typedef long double KZ_ALIAS f128;
#define KZ_LIBM_f128 KZ_LIBM_f32
#endif
                KZ_FLOAT(f128, f128, l)
#define f128_mul_add KZ_LIBM_f128(fma, l)

#ifdef __FLT16_MAX__
                    typedef _Float16 KZ_ALIAS f16;
KZ_FLOAT(f16, f32, f)
KZ_INLINE f16 f16_negate(f16 a) { return KZ_BIT_CAST(f16, u16, KZ_BIT_CAST(u16, f16, a) ^ 0x8000); }
/* Only binary128 holds every such sum exactly, so that it is rounded once. */
KZ_INLINE f16 f16_mul_add(f16 a, f16 b, f16 c) { return (f16)((f128)a * (f128)b + (f128)c); }
#endif

#endif
