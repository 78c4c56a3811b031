// The builtins that talk to the compiler.

#include <algorithm>

#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/lang.h"
#include "sema/core/unit.h"

namespace kzig::sema {

Result analyzeCompileError(Block& block, const zir::Builtin& inst) {
  fail(block, block.here(), "{}",
       evaluateString(block, inst.arguments[0], "compile error string must be comptime-known"));
}

Result analyzeCompileLog(Block& block, const zir::Builtin& inst) {
  std::string line;
  for (const zir::Body& body : inst.arguments) {
    const Operand argument = evaluate(block, body);
    line += fmt::format("{}@as({}, {})", line.empty() ? "" : ", ", argument.type(),
                        argument.value() ? toText(argument.value()) : "[runtime value]");
  }
  block.sema.log += line + "\n";
  block.sema.logSites.push_back(block.here());
  block.unit.hasEffects = true;
  return block.pool.voidValue;
}

Result analyzeSrc(Block& block, const zir::Builtin& /*inst*/) {
  Pool& pool = block.pool;
  const Frame& frame = *block.frame;
  const auto text = [&](std::string_view bytes) {
    return pool.stringSlice(pool.terminatedStringType, bytes);
  };
  const LineColumn position = frame.file->source->lineColumn(block.here().offset());
  const std::string_view function =
      frame.name.text().substr(frame.scope->type.container().name.text().size() + 1);
  return structValue(block, langType(block, "SourceLocation"),
                     {{"module", text(frame.file->module->name)},
                      {"file", text(frame.file->relativePath)},
                      {"fn_name", text(function)},
                      {"line", pool.integer(pool.u32, position.line)},
                      {"column", pool.integer(pool.u32, position.column)}});
}

Result analyzeInComptime(Block& block, const zir::Builtin& /*inst*/) {
  return block.pool.boolean(block.isComptime());
}

Result analyzeSetEvalBranchQuota(Block& block, const zir::Builtin& inst) {
  const auto quota = static_cast<uint32_t>(
      evaluateDefined(block, inst.arguments[0], block.pool.u32, "eval branch quota must be comptime-known")
          .toU64());
  block.unit.quota = std::max(block.unit.quota, quota);
  block.unit.requestedQuota = std::max(block.unit.requestedQuota, quota);
  return block.pool.voidValue;
}

Result analyzeSetRuntimeSafety(Block& block, const zir::Builtin& inst) {
  block.wantsSafety = evaluateDefined(block, inst.arguments[0], block.pool.boolType,
                                      "operand to @setRuntimeSafety must be comptime-known")
                          .toBool();
  return block.pool.voidValue;
}

Result analyzeSetFloatMode(Block& block, const zir::Builtin& inst) {
  const Value mode = evaluateDefined(block, inst.arguments[0], langType(block, "FloatMode"),
                                     "operand to @setFloatMode must be comptime-known");
  block.isFastMath = activeName(mode) == "optimized";
  return block.pool.voidValue;
}

Result analyzeBranchHint(Block& block, const zir::Builtin& inst) {
  const auto hint = static_cast<air::BranchHint>(evaluateLangEnum(
      block, inst.arguments[0], "BranchHint", "operand to @branchHint must be comptime-known"));
  if (block.hint != nullptr && *block.hint == air::BranchHint::none) *block.hint = hint;
  return block.pool.voidValue;
}

Result analyzeDisable(Block& block, const zir::Builtin& /*inst*/) {
  // kzig instruments no code, which leaves nothing for `@disableInstrumentation` to do.
  if (block.op() == zir::Op::disable_intrinsics) block.air.code().disablesIntrinsics = true;
  return block.pool.voidValue;
}

}  // namespace kzig::sema
