// Calls that the running program makes.

#include "sema/calls/call_steps.h"
#include "sema/coerce/coerce.h"
#include "sema/core/emit.h"
#include "sema/core/safety.h"
#include "sema/decls/function.h"
#include "sema/gpu/gpu.h"

namespace kzig::sema {

namespace {

/// Makes the call one of the instance for its arguments, without those that the instance has built in.
void instantiate(Block& block, Call& call, Type written) {
  requireGenericCallee(block, call);
  std::vector<Parameter> parameters;
  std::vector<Operand> passed;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (call.comptimeArguments[i]) {
      checkRuntimeValue(block, call.arguments[i]);
      continue;
    }
    parameters.push_back(
        {.type = call.arguments[i].type(), .isNoalias = call.signature.parameters[i].isNoalias});
    passed.push_back(call.arguments[i]);
  }
  call.function = &instanceOf(block, *call.function, call.comptimeArguments,
                              {parameters, written, call.signature.convention});
  call.arguments = std::move(passed);
}

air::CallMode modeOf(CallModifier modifier) {
  if (modifier == CallModifier::never_inline) return air::CallMode::never_inline;
  if (modifier == CallModifier::never_tail) return air::CallMode::never_tail;
  return modifier == CallModifier::always_tail ? air::CallMode::always_tail : air::CallMode::automatic;
}

void checkRuntimeCall(const Block& block, const Call& call, Type calleeType) {
  const Function* caller = block.air.code().function;
  if (caller == nullptr || block.isTypeOf) return;
  if (isInNakedFunction(block)) {
    fail(block, block.here(), "runtime call not allowed in naked function");
  }
  if (call.modifier == CallModifier::always_tail && calleeType != caller->type) {
    fail(block, block.here(),
         "unable to perform tail call: type of function being called '{}' does not match type of calling "
         "function '{}'",
         calleeType, caller->type);
  }
}

}  // namespace

Result callAtRuntime(Block& block, Call& call, Type written) {
  if (call.isGeneric) instantiate(block, call, written);
  if (call.function != nullptr && isGpuPrimitive(*call.function)) {
    return emitGpuPrimitive(block, *call.function, call.arguments);
  }

  const air::Ref callee = call.function != nullptr ? block.pool.function(*call.function) : call.callee.ref;
  const Type calleeType = call.function != nullptr ? call.function->type : callee.type().child();
  checkRuntimeCall(block, call, calleeType);
  if (call.function != nullptr) queueBody(block, *call.function, block.here());

  std::vector<air::Ref> operands = {callee};
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    checkRuntimeValue(block, call.arguments[i]);
    const std::span<const Parameter> parameters = calleeType.signature().parameters;
    const air::Ref argument = call.arguments[i].ref;
    operands.push_back(i < parameters.size() && parameters[i].type != argument.type()
                           ? retype(block, argument, parameters[i].type)
                           : argument);
  }
  const Type type = calleeType.signature().result;
  // Code that Sema has not seen may break its promise not to return.
  const bool mayReturnAnyway = type.is(TypeKind::noreturn) && block.isSafe() && call.decl == nullptr &&
                               call.modifier != CallModifier::always_tail;
  air::Ref result = emit(block, air::Op::call, mayReturnAnyway ? block.pool.voidType : type, operands,
                         {.call = modeOf(call.modifier)});
  if (mayReturnAnyway) return emitIllegal(block, Panic::noreturn_returned);
  if (type.isErrorUnion() || type.isErrorSet()) block.unit.mayHaveGrownTrace = true;
  if (type.is(TypeKind::noreturn)) return Result::exit();
  if (type.typeClass() == TypeClass::no_values) return emitExit(block, air::Op::unreachable);
  if (call.modifier == CallModifier::always_tail) return emitExit(block, air::Op::ret, {result});
  if (!call.isGeneric && type != call.signature.result) result = retype(block, result, call.signature.result);
  return result;
}

}  // namespace kzig::sema
