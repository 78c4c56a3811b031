#include "sema/comptime/comptime_bytes.h"

#include <algorithm>
#include <bit>

namespace kzig::sema {
namespace {

constexpr uint8_t kUndefinedByte = 0xaa;

std::endian byteOrder(const Pool& pool) {
  return pool.target.endian() == Endian::big ? std::endian::big : std::endian::little;
}

/// Negative numbers stay so, since their sign fills the spare bits in memory.
std::optional<BigInt> numberOf(Pool& pool, Value scalar) {
  if (scalar.kind() == ValueKind::integer) return scalar.toInt();
  if (scalar.kind() == ValueKind::float_) return pool.toBits(scalar);
  return numericAddress(pool, scalar);
}

}  // namespace

bool isScalar(Type type) {
  return type.isInt() || type.isFloat() || type.isBool() || type.is(TypeKind::enum_) || type.isPacked() ||
         type.isAddress();
}

std::optional<MemoryBytes> bytesOfScalar(Pool& pool, Value scalar) {
  const uint64_t size = scalar.type().size();
  if (scalar.isUndefined()) return MemoryBytes(size);
  const std::optional<BigInt> number = numberOf(pool, scalar);
  if (!number) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  number->toBytes(bytes, byteOrder(pool));
  return MemoryBytes(bytes.begin(), bytes.end());
}

Value scalarFromBytes(Pool& pool, Type type, std::span<const MemoryByte> bytes) {
  if (std::ranges::none_of(bytes, &MemoryByte::has_value)) return pool.undefined(type);
  std::vector<uint8_t> filled(bytes.size());
  std::ranges::transform(bytes, filled.begin(),
                         [](MemoryByte byte) { return byte.value_or(kUndefinedByte); });
  const BigInt bits = BigInt::fromBytes(filled, type.bitSize(), false, byteOrder(pool));
  return type.isAddress() ? pointerAt(pool, type, bits.lowWord()) : pool.fromBits(type, bits);
}

std::optional<uint64_t> numericAddress(const Pool& pool, Value pointer) {
  if (pointer.isNull()) return pool.target.nullAddress(pointer.type().child().pointer().space);
  if (pointer.kind() == ValueKind::wrapped) pointer = pointer.payload();
  if (pointer.isUndefined() || pointer.address().base != Address::Base::integer) return std::nullopt;
  return pointer.address().offset;
}

Value pointerAt(Pool& pool, Type type, uint64_t address) {
  return pool.retype(pool.pointer(type.isOptional() ? type.child() : type, {.offset = address}), type);
}

}  // namespace kzig::sema
