#include "air/op_info.h"

namespace kzig::air {
namespace {

constexpr std::string_view withoutUnderscore(std::string_view name) {
  return name.ends_with('_') ? name.substr(0, name.size() - 1) : name;
}

constexpr OpInfo kOps[] = {
#define AIR_OP(name, operands, bodies, detail, result, effect) \
  {withoutUnderscore(#name), operands, bodies, DetailKind::detail, Result::result, Effect::effect},
#include "air/ops.def"
};

}  // namespace

const OpInfo& infoOf(Op op) { return kOps[static_cast<size_t>(op)]; }

bool hasEffect(const Inst& inst) {
  const Effect effect = infoOf(inst.op).effect;
  if (effect == Effect::reads) return inst.operands.front().type().pointer().isVolatile;
  return effect == Effect::writes;
}

}  // namespace kzig::air
