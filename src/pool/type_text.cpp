/// The names of types.

#include <algorithm>
#include <vector>

#include "pool/symbol.h"
#include "pool/type.h"
#include "support/format.h"
#include "support/split_join.h"

namespace kzig {
namespace {

/// How many more types a name may spell out. A few steps of a loop can make a type whose whole name would
/// fill the memory.
struct Budget {
  uint32_t types = 10'000;
};

std::string spell(Type type, Budget& budget);

std::string sentinelText(Type type) { return type.sentinel() ? ":" + toText(type.sentinel()) : ""; }

std::string pointerPrefix(Type type) {
  switch (type.pointer().form) {
    case PointerForm::one: break;
    case PointerForm::many: return fmt::format("[*{}]", sentinelText(type));
    case PointerForm::slice: return fmt::format("[{}]", sentinelText(type));
    case PointerForm::c: return "[*c]";
  }
  return "*";
}

std::string alignmentText(Type type) {
  const PointerInfo& info = type.pointer();
  if (info.hostSize == 0) return info.alignment != 0 ? fmt::format("align({}) ", info.alignment) : "";
  const uint32_t alignment = info.alignment != 0 || info.child.hasLayout() ? type.pointeeAlignment() : 0;
  const std::string lane = info.lane != PointerInfo::kNoLane ? fmt::format(":{}", info.lane) : "";
  return fmt::format("align({}:{}:{}{}) ", alignment, info.bitOffset, info.hostSize, lane);
}

std::string pointerText(Type type, Budget& budget) {
  const PointerInfo& info = type.pointer();
  std::string text = pointerPrefix(type);
  if (info.allowsZero && info.form != PointerForm::c) text += "allowzero ";
  text += alignmentText(type);
  if (info.space != AddressSpace::generic) text += fmt::format("addrspace(.{}) ", info.space);
  if (info.isConst) text += "const ";
  if (info.isVolatile) text += "volatile ";
  return text + spell(info.child, budget);
}

std::string errorSetText(const ErrorSet& set) {
  if (set.owner != nullptr) {
    return fmt::format("@typeInfo(@typeInfo(@TypeOf({})).@\"fn\".return_type.?).error_union.error_set",
                       set.owner->name);
  }
  if (set.isAny) return "anyerror";
  std::vector<std::string_view> members;
  for (const Name name : set.names) members.push_back(name.text());
  std::ranges::sort(members);
  return fmt::format("error{{{}}}", join(members, ","));
}

std::string tupleText(const Container& tuple, Budget& budget) {
  if (tuple.fields.empty()) return "@TypeOf(.{})";
  std::vector<std::string> fields;
  for (const Field& field : tuple.fields) {
    fields.push_back(field.isComptime
                         ? fmt::format("comptime {} = {}", spell(field.type, budget), field.value)
                         : spell(field.type, budget));
  }
  return fmt::format("struct {{ {} }}", join(fields, ", "));
}

/// What goes between the parentheses of `callconv`.
std::string conventionText(const CallingConvention& convention) {
  using Kind = CallingConvention::Kind;
  if (convention.kind == Kind::inline_) return ".@\"inline\"";
  if (convention.kind == Kind::naked) return ".naked";
  if (convention.kind == Kind::c && convention.stackAlignment == 0) return ".c";
  const bool hasOptions = convention.value && !convention.value.payload().type().isVoid();
  return hasOptions ? toText(convention.value) : fmt::format(".{{ .{} = void }}", convention.tag);
}

std::string functionText(const Signature& signature, Budget& budget) {
  std::vector<std::string> parameters;
  for (const Parameter& parameter : signature.parameters) {
    parameters.push_back(fmt::format("{}{}{}", parameter.isComptime ? "comptime " : "",
                                     parameter.isNoalias ? "noalias " : "", spell(parameter.type, budget)));
  }
  if (signature.isVariadic) parameters.emplace_back("...");

  std::string text = fmt::format("fn ({}) ", join(parameters, ", "));
  if (signature.convention.kind != CallingConvention::Kind::automatic) {
    text += fmt::format("callconv({}) ", conventionText(signature.convention));
  }
  const Type result = signature.result;
  return text + spell(result.isErrorUnion() && result.child().isUnknown() ? result.child() : result, budget);
}

std::string spell(Type type, Budget& budget) {
  if (budget.types == 0) return "...";
  --budget.types;
  if (!type) return "(no type)";
  if (const Name primitive = static_cast<const TypeNode*>(type.node())->name)
    return std::string(primitive.text());
  switch (type.kind()) {
    case TypeKind::int_: return fmt::format("{}{}", type.isSigned() ? 'i' : 'u', type.bits());
    case TypeKind::float_: return fmt::format("f{}", type.bits());
    case TypeKind::pointer: return pointerText(type, budget);
    case TypeKind::array:
      return fmt::format("[{}{}]{}", type.length(), sentinelText(type), spell(type.child(), budget));
    case TypeKind::vector: return fmt::format("@Vector({}, {})", type.length(), spell(type.child(), budget));
    case TypeKind::optional: return "?" + spell(type.child(), budget);
    case TypeKind::error_union: return fmt::format("{}!{}", type.errorSetType(), spell(type.child(), budget));
    case TypeKind::error_set: return errorSetText(type.errorSet());
    case TypeKind::function: return functionText(type.signature(), budget);
    default:
      return type.isTuple() ? tupleText(type.container(), budget) : std::string(type.container().name.text());
  }
}

}  // namespace

std::string toText(Type type) {
  Budget budget;
  return spell(type, budget);
}

}  // namespace kzig
