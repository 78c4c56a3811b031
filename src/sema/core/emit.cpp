#include "sema/core/emit.h"

#include "sema/core/unit.h"
#include "sema/gpu/gpu.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

air::Inst* append(Block& block, air::Op op, Type type, std::span<const air::Ref> operands, air::Detail detail,
                  std::span<const air::Body> bodies) {
  requireRuntime(block, {});
  for (const air::Ref operand : operands) {
    if (operand.inst() != nullptr) continue;
    checkRuntimeValue(block, {operand, block.here()});
    resolveLayout(block, operand.type(), block.here());
  }
  air::Inst* inst = createInst(block, op, type, operands);
  inst->detail = detail;
  block.air.setBodies(*inst, bodies);
  block.air.append(inst);
  return inst;
}

}  // namespace

air::Ref emit(Block& block, air::Op op, Type type, std::span<const air::Ref> operands, air::Detail detail,
              std::span<const air::Body> bodies) {
  if (!block.isComptime() && !block.isTypeOf) {
    if (const air::Ref call = emitGpuRoutine(block, op, type, operands, detail)) return call;
  }
  resolveLayout(block, type, block.here());
  const air::Inst* inst = append(block, op, type, operands, detail, bodies);
  if (type.isComptimeOnly() && !block.isTypeOf) {
    Error error(block, block.here(), "values of type '{}' must be comptime-known, but this one is not", type);
    explainComptimeOnly(error, type, block.here());
    error.raise();
  }
  return type.typeClass() == TypeClass::one_value ? air::Ref(block.pool.onlyValue(type)) : air::Ref(inst);
}

Result emitExit(Block& block, air::Op op, std::initializer_list<air::Ref> operands, air::Detail detail,
                std::span<const air::Body> bodies) {
  append(block, op, block.pool.noreturnType, {operands.begin(), operands.size()}, detail, bodies);
  return Result::exit();
}

air::Inst* createInst(const Block& block, air::Op op, Type type, std::span<const air::Ref> operands) {
  air::Inst* inst = block.air.create(op, type, operands, {block.here(), block.frame->inlineCall});
  inst->isSafe = block.wantsSafety;
  inst->isFastMath = block.isFastMath;
  inst->isApproximate = approximates(block);
  return inst;
}

bool approximates(const Block& block) {
  const Options& options = block.sema.options;
  return block.isApproximate || (options.approximatesMath && block.frame->file->module != options.runtime);
}

bool keepsDebugInfo(const Block& block) {
  return !block.sema.options.strip && !block.isComptime() && !block.isTypeOf;
}

void checkRuntimeValue(const Block& block, const Operand& operand) {
  const Value value = operand.value();
  if (value && !block.isTypeOf)
    refuseComptimeVariable(block, value, "runtime value", "runtime_value", operand.location);
}

}  // namespace kzig::sema
