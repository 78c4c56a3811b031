#include "sim/ptx/types.h"

#include <algorithm>
#include <array>

#include "support/bug.h"

namespace kzig::sim::ptx {
namespace {

using enum Type::Kind;

/// The commonest come first.
constexpr auto kTypes = std::to_array<Type>({
    {"b32", bits, 32},
    {"b64", bits, 64},
    {"s32", signed_int, 32},
    {"s64", signed_int, 64},
    {"u32", unsigned_int, 32},
    {"u64", unsigned_int, 64},
    {"pred", predicate, 1},
    {"f32", float_, 32, 1, kSingle},
    {"f64", float_, 64, 1, kDouble},
    {"b8", bits, 8},
    {"b16", bits, 16},
    {"b128", bits, 128},
    {"s8", signed_int, 8},
    {"s16", signed_int, 16},
    {"s16x2", signed_int, 16, 2},
    {"u8", unsigned_int, 8},
    {"u16", unsigned_int, 16},
    {"u16x2", unsigned_int, 16, 2},
    {"f16", float_, 16, 1, kHalf},
    {"f16x2", float_, 16, 2, kHalf},
    {"f32x2", float_, 32, 2, kSingle},
    {"bf16", float_, 16, 1, kBrainFloat},
    {"bf16x2", float_, 16, 2, kBrainFloat},
    {"e4m3x2", float_, 8, 2, kE4M3},
    {"e5m2x2", float_, 8, 2, kE5M2},
    // Only conversions and matrices have the rest.
    {"tf32", float_, 32, 1, kTensorFloat},
    {"e4m3", float_, 8, 1, kE4M3},
    {"e5m2", float_, 8, 1, kE5M2},
    {"s4", signed_int, 4},
    {"u4", unsigned_int, 4},
    {"b1", bits, 1},
});

struct SpaceName {
  std::string_view name;
  Space space;
};

constexpr auto kSpaces = std::to_array<SpaceName>({
    {"global", Space::global},
    {"param", Space::parameter},
    {"local", Space::local},
    {"shared", Space::shared},
    {"const", Space::constant},
    {"reg", Space::register_},
    {"shared::cta", Space::shared},
    {"param::entry", Space::parameter},
    {"param::func", Space::parameter},
});

}  // namespace

const Type* findType(std::string_view name) {
  const auto* found = std::ranges::find(kTypes, name, &Type::name);
  return found != kTypes.end() ? found : nullptr;
}

const Type& typeNamed(std::string_view name) {
  const Type* type = findType(name);
  invariant(type != nullptr, "PTX has no such type");
  return *type;
}

uint8_t indexOf(const Type& type) { return &type - kTypes.data(); }

const Type& typeAt(uint8_t index) { return kTypes.at(index); }

std::optional<Space> findSpace(std::string_view name) {
  const auto* found = std::ranges::find(kSpaces, name, &SpaceName::name);
  return found != kSpaces.end() ? std::optional(found->space) : std::nullopt;
}

std::string_view toText(Space space) {
  return space == Space::generic ? "generic" : std::ranges::find(kSpaces, space, &SpaceName::space)->name;
}

}  // namespace kzig::sim::ptx
