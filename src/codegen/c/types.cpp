#include "codegen/c/types.h"

#include <algorithm>
#include <bit>

#include "codegen/c/text.h"
#include "codegen/refusal.h"
#include "support/bug.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/rounding.h"
#include "support/split_join.h"

namespace kzig::codegen::c {

struct Types::Member {
  std::string declaration;
  uint64_t offset = 0;
  uint64_t size = 0;
  uint32_t alignment = 1;
};

namespace {

/// Every 64-bit C convention passes a GNU vector of up to this many bytes in one register.
constexpr uint64_t kRegisterVectorSize = 16;

bool isRegisterVector(Type vector) {
  const Type lane = vector.child();
  const bool isPlain =
      lane.isFloat() ? lane.bits() == 32 || lane.bits() == 64 : lane.isInt() && lane.bits() <= 64;
  return isPlain && hasWholeLanes(vector) && vector.size() <= kRegisterVectorSize;
}

bool isStored(const Field& field) { return !field.isComptime && field.type.hasRuntimeBits(); }

std::string_view conventionAttribute(const CallingConvention& convention) {
  if (convention.kind != CallingConvention::Kind::other) return "";
  if (convention.tag == "x86_64_win") return "__attribute__((ms_abi)) ";
  throw Failure(fmt::format("the C back end does not implement the calling convention '{}'", convention.tag));
}

void checkPassing(const Signature& signature, Type type) {
  if (signature.convention.isInternal() || !type.isVector() || isRegisterVector(type)) return;
  throw Failure(fmt::format("the C back end cannot pass '{}' by the C calling convention", type));
}

}  // namespace

Type integerOf(Type type) {
  if (type.isOptional() && type.child().isErrorSet()) return type.child().backingInt();
  const bool isInteger =
      type.isInt() || type.isBool() || type.isErrorSet() || type.is(TypeKind::enum_) || type.isPacked();
  return isInteger ? type.backingInt() : Type();
}

bool isScalar(Type type) { return type.isFloat() || type.isAddress() || integerOf(type); }

bool isTransparent(Type type) { return type.isOptional() && !type.optionalHasFlag(); }

bool hasWholeLanes(Type vector) { return vector.child().bitSize() == 8 * vector.child().size(); }

std::string memberOf(Type whole, uint64_t index) {
  if (whole.isArray()) return fmt::format(".at[{}]", index);
  if (whole.isVector()) return fmt::format(".lane[{}]", index);
  if (whole.isSlice()) return index == Type::kPointerPart ? ".start" : ".len";
  if (isTransparent(whole)) return "";
  if (whole.isOptional()) return index == Type::kPayloadPart ? ".payload" : ".is_present";
  if (whole.isErrorUnion()) return index == Type::kPayloadPart ? ".payload" : ".error";
  if (index == Type::kTagPart) return ".tag";
  return "." +
         identifier(whole.isTuple() ? "item" : whole.fields()[index].name.text(), std::to_string(index));
}

const std::string& Types::name(Type type) {
  if (const auto found = names_.find(type); found != names_.end()) return found->second;
  return names_.emplace(type, makeName(type)).first->second;
}

std::string Types::makeName(Type type) {
  if (type.isBool()) return "boolean";
  if (type.isAddress()) return "ptr";
  if (type.isFloat()) return floatName(type);
  if (const Type integer = integerOf(type)) return integerName(integer);
  invariant(type.hasRuntimeBits(), "a type with no run-time bits has no C type");
  return isTransparent(type) ? name(type.child()) : define(type);
}

std::string Types::integerName(Type type) {
  const char sign = type.isSigned() ? 'i' : 'u';
  if (type.bits() <= kNativeBits) return fmt::format("{}{}", sign, std::bit_ceil(std::max(type.bits(), 8U)));
  std::string wide = fmt::format("{}{}", sign, type.bits());
  if (shared_.emplace(wide, wide).second) {
    definitions_ +=
        fmt::format("KZ_WIDE({}, {}, {}, {:d})\n\n", wide, type.size() / 8, type.bits(), type.isSigned());
  }
  return wide;
}

std::string Types::floatName(Type type) const {
  if (type.floatFormat() == FloatFormat::f80 && pool_.target.arch != Arch::x86_64) {
    throw Failure(fmt::format("C has no type for 'f80' on {}", pool_.target.arch));
  }
  return fmt::format("f{}", type.bits());
}

Types::Member Types::member(Type whole, uint64_t index) {
  const Part part = whole.part(index);
  Member result = {fmt::format("{} {}", name(part.type), memberOf(whole, index).substr(1)), part.offset,
                   part.type.size(), part.type.alignment()};
  const uint32_t written =
      whole.isContainer() && index != Type::kTagPart ? whole.fields()[index].alignment : 0;
  if (written != 0 && written != result.alignment) {
    if (written < result.alignment) result.declaration += " KZ_PACKED";
    result.alignment = written;
    result.declaration += fmt::format(" KZ_ALIGN({})", written);
  }
  return result;
}

Types::Member Types::lanes(Type vector) {
  if (!hasWholeLanes(vector)) return {fmt::format("u8 bits[{}]", vector.size()), 0, vector.size()};
  const Type lane = vector.child();
  if (isRegisterVector(vector)) {
    return {fmt::format("{} lane KZ_VECTOR({})", name(lane), vector.size()), 0, vector.size()};
  }
  return {fmt::format("{} lane[{}]", name(lane), vector.length()), 0, vector.length() * lane.size()};
}

/// The fields of a union, as an anonymous one. A tag may use the padding at its end, so it then has none.
Types::Member Types::overlay(Type type) {
  const bool isPacked = type.container().storesTag();
  Member result = {isPacked ? "union KZ_PACKED {" : "union {"};
  for (uint32_t index = 0; index < type.fields().size(); ++index) {
    const Field& field = type.fields()[index];
    if (!isStored(field)) continue;
    const Member option = member(type, index);
    const std::string plain = fmt::format("{} {}", name(field.type), memberOf(type, index).substr(1));
    result.declaration += fmt::format("\n    {};", isPacked ? plain : option.declaration);
    result.offset = option.offset;
    result.size = std::max(result.size, option.size);
    if (!isPacked) result.alignment = std::max(result.alignment, option.alignment);
  }
  result.declaration += "\n  }";
  result.size = roundUp(result.size, result.alignment);
  return result;
}

std::vector<Types::Member> Types::members(Type type) {
  if (type.isVector()) return {lanes(type)};
  if (type.isArray()) {
    return {
        {fmt::format("{} at[{}]", name(type.child()), type.size() / type.child().size()), 0, type.size()}};
  }
  std::vector<Member> list;
  if (type.is(TypeKind::union_)) {
    if (std::ranges::any_of(type.fields(), isStored)) list.push_back(overlay(type));
    const Container& container = type.container();
    if (container.storesTag() && container.tagType.hasRuntimeBits())
      list.push_back(member(type, Type::kTagPart));
  } else {
    const size_t count = type.isContainer() ? type.fields().size() : 2;
    for (uint32_t index = 0; index < count; ++index) {
      if (type.isContainer() ? isStored(type.fields()[index]) : type.part(index).type.hasRuntimeBits()) {
        list.push_back(member(type, index));
      }
    }
  }
  std::ranges::sort(list, {}, &Member::offset);
  return list;
}

std::string Types::stemOf(Type type) {
  if (type.isSlice()) return "slice";
  if (type.isContainer()) return type.isTuple() ? "tuple" : std::string(type.container().name.text());
  const std::string_view child =
      type.child().hasRuntimeBits() ? std::string_view(name(type.child())) : "void";
  if (type.isArrayOrVector())
    return fmt::format("{}_{}_{}", type.isArray() ? "array" : "vector", type.length(), child);
  return fmt::format("{}_{}", type.isOptional() ? "optional" : "error_or", child);
}

/// Padding is written only where C would not leave it, since it changes how C passes a struct.
std::string Types::define(Type type) {
  std::string body;
  uint64_t end = 0;
  const auto padTo = [&](uint64_t offset, uint32_t alignment) {
    if (roundUp(end, alignment) != offset) body += fmt::format("  u8 padding{}[{}];\n", end, offset - end);
  };
  for (const Member& next : members(type)) {
    padTo(next.offset, next.alignment);
    body += fmt::format("  {};\n", next.declaration);
    end = next.offset + next.size;
  }
  padTo(type.size(), type.alignment());

  const std::string text = fmt::format("struct KZ_ALIAS KZ_ALIGN({}) {{\n{}}}", type.alignment(), body);
  std::string fresh = identifier(stemOf(type), fmt::format("t{}", names_.size()));
  if (!type.isContainer() || type.isTuple()) {
    const auto [entry, isNew] = shared_.emplace(text, fresh);
    if (!isNew) return entry->second;
  }
  definitions_ += fmt::format("typedef {0} {1};\n_Static_assert(sizeof({1}) == {2}, \"layout\");\n\n", text,
                              fresh, type.size());
  return fresh;
}

std::string Types::prototype(const Signature& signature, std::string_view declarator,
                             std::span<const std::string> parameterNames) {
  std::vector<std::string> parameters;
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    const Type type = signature.parameters[index].type;
    if (!type.hasRuntimeBits()) continue;
    checkPassing(signature, type);
    parameters.push_back(name(type) + (parameterNames.empty() ? "" : " " + parameterNames[index]));
  }
  if (takesErrorTrace(signature)) parameters.emplace_back("ptr trace");
  if (signature.isVariadic && parameters.empty()) {
    throw Failure("C11 needs a parameter before the '...' of a variadic function");
  }
  if (signature.isVariadic) parameters.emplace_back("...");
  checkPassing(signature, signature.result);
  return fmt::format("{}{} {}({})", conventionAttribute(signature.convention),
                     signature.result.hasRuntimeBits() ? name(signature.result) : "void", declarator,
                     parameters.empty() ? "void" : join(parameters, ", "));
}

}  // namespace kzig::codegen::c
