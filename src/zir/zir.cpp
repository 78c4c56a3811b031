#include "zir/zir.h"

namespace kzig::zir {

namespace {

struct OpRow {
  std::string_view name;
  std::string_view spelling = {};
  BuiltinTrait trait = BuiltinTrait::plain;
};

constexpr OpRow kOps[] = {
#define ZIR_OP(name, shape) {#name},
#include "zir/ops.def"
#define ZIR_BUILTIN(name, spelling, arguments, trait) {#name, spelling, BuiltinTrait::trait},
#define ZIR_SPECIAL_BUILTIN(spelling, arguments, op)
#include "zir/builtins.def"
};

constexpr std::string_view kPrimitives[] = {
#define ZIR_PRIMITIVE(name, spelling) spelling,
#include "zir/primitives.def"
};

}  // namespace

std::string_view nameOf(Op op) {
  std::string_view name = kOps[static_cast<size_t>(op)].name;
  if (name.ends_with('_')) name.remove_suffix(1);
  return name;
}

std::string_view spellingOf(Op op) { return kOps[static_cast<size_t>(op)].spelling; }

std::string_view spellingOf(Primitive primitive) { return kPrimitives[static_cast<size_t>(primitive)]; }

BuiltinTrait traitOf(Op op) { return kOps[static_cast<size_t>(op)].trait; }

}  // namespace kzig::zir
