#include "sema/call.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "sema/coerce.h"
#include "sema/composite.h"
#include "sema/emit.h"
#include "sema/error_sets.h"
#include "sema/evaluate.h"
#include "sema/function.h"
#include "sema/gpu.h"
#include "sema/join.h"
#include "sema/safety.h"
#include "sema/types.h"
#include "sema/unit.h"
#include "support/hash.h"

namespace kzig::sema {

namespace {

using ConventionKind = CallingConvention::Kind;

/// One call, as far as it has been worked out.
struct Call {
  Operand callee;
  const Signature& signature;
  CallModifier modifier;
  /// Null unless the callee is comptime-known.
  Function* function = nullptr;
  /// Null unless that has code.
  const Decl* decl = nullptr;
  /// The callee's, for the types that depend on arguments, and for its code if that is walked here.
  std::optional<OwnedFrame> frame = {};

  std::vector<Operand> arguments = {};
  /// For each parameter, the argument if it is not passed at run time.
  std::vector<Value> comptimeArguments = {};
  bool isGeneric = false;

  bool isInline() const {
    return signature.convention.kind == ConventionKind::inline_ || modifier == CallModifier::always_inline;
  }
  const zir::Signature* declared() const { return decl != nullptr ? decl->zir->signature : nullptr; }
};

// ---- The callee

const Signature& signatureOf(const Block& block, const Operand& callee) {
  const Type type = callee.type();
  if (type.is(TypeKind::function)) return type.signature();
  if (type.isSinglePointer() && type.child().is(TypeKind::function)) return type.child().signature();

  const bool isOptional =
      type.isOptional() &&
      (type.child().isSinglePointer() ? type.child().child() : type.child()).is(TypeKind::function);
  if (!isOptional) fail(block, callee.location, "type '{}' not a function", type);
  Error(block, callee.location, "cannot call optional type '{}'", type)
      .note(callee.location, "consider using '.?', 'orelse' or 'if'")
      .raise();
}

/// The function itself, unless it is unknown or seen through a cast that changes how it is called.
Function* knownFunction(Block& block, const Operand& callee) {
  const Value value = definedValue(block, callee);
  if (!value) return nullptr;
  if (value.kind() == ValueKind::function) return &value.function();

  const Address& address = value.address();
  if (address.base != Address::Base::function || address.offset != 0) return nullptr;
  const bool isSame =
      isSameRepresentation(block, callee.type().child(), address.function->type, false, callee.location);
  return isSame ? address.function : nullptr;
}

void checkCallable(const Block& block, const Call& call, const Arguments& arguments) {
  const auto refuse = [&](Error error) {
    if (call.function != nullptr) error.note(call.function->location, "function declared here");
    error.raise();
  };
  const Location where = call.callee.location;
  const size_t wanted = call.signature.parameters.size();
  if (call.signature.isVariadic ? arguments.size() < wanted : arguments.size() != wanted) {
    const size_t receivers = arguments.hasReceiver ? 1 : 0;
    refuse(Error(block, where, "{}expected {}{} argument(s), found {}",
                 arguments.hasReceiver ? "member function " : "",
                 call.signature.isVariadic ? "at least " : "", wanted - receivers,
                 arguments.size() - receivers));
  }
  const CallingConvention& convention = call.signature.convention;
  if (convention.kind == ConventionKind::naked || convention.kind == ConventionKind::kernel ||
      convention.tag.text().ends_with("_interrupt")) {
    refuse(Error(block, where, "unable to call function with calling convention '{}'", convention.tag));
  }
}

/// Inline and comptime calls need the callee's code, and a modifier that does not forbid using it.
void checkWalkable(const Block& block, const Call& call) {
  const std::string_view kind = block.isComptime() ? "comptime" : "inline";
  if (call.modifier == CallModifier::never_inline || call.modifier == CallModifier::never_tail) {
    fail(block, block.here(), "cannot perform {} call with '{}' modifier", kind,
         call.modifier == CallModifier::never_inline ? "never_inline" : "never_tail");
  }
  if (call.function == nullptr) {
    Error(block, call.callee.location, "unable to resolve comptime value")
        .note(call.callee.location, "function being called {} must be comptime-known",
              block.isComptime() ? "at comptime" : "inline")
        .raise();
  }
  if (call.decl == nullptr)
    Error(block, block.here(), "{} call of extern function", kind).noteComptimeReason().raise();
  if (call.signature.isVariadic) fail(block, block.here(), "{} call of variadic function", kind);
  if (!block.isComptime() && call.function->isNoinline)
    fail(block, block.here(), "inline call of noinline function");
}

// ---- Arguments and the result type

/// Evaluates a type of the callee's signature that mentions its parameters.
Type evaluateDependentType(Block& block, Call& call, const zir::Body& body) {
  if (call.declared() == nullptr) {
    Error(block, call.callee.location, "unable to resolve comptime value")
        .note(call.callee.location, "generic function being called must be comptime-known")
        .raise();
  }
  Block callee = block;
  callee.frame = &*call.frame;
  callee.isTypeOf = false;
  return evaluateType(callee, body);
}

/// Lets later types of the signature see an argument: all of it, or just the type of one that will be passed.
void revealArgument(Block& block, Call& call, size_t index) {
  air::Ref seen = call.arguments[index].ref;
  if (!call.comptimeArguments[index] && !call.isInline() && !block.isComptime()) {
    const Value only = onlyValueOf(block, seen.type(), call.arguments[index].location);
    seen = only ? air::Ref(only) : air::Ref(createInst(block, air::Op::arg, seen.type()));
  }
  call.frame->slots[call.declared()->parameters[index].slot.index()] = seen;
}

Operand evaluateArgument(Block& block, const Arguments& arguments, size_t index, Type type,
                         std::string_view whyComptime) {
  if (index < arguments.evaluated.size()) return arguments.evaluated[index];
  const zir::Body& body = arguments.pending[index - arguments.evaluated.size()];
  if (whyComptime.empty() || block.isComptime()) return evaluate(block, body, type);

  const ComptimeReason reason{block.at(body.node), whyComptime};
  Block inner = block;
  inner.comptime = &reason;
  return evaluate(inner, body, type);
}

/// Why an argument of this type must be known; empty if it need not be.
std::string_view whyComptime(Block& block, const Parameter& parameter, Type type) {
  if (parameter.isComptime) return "argument to comptime parameter must be comptime-known";
  if (type.isUnknown()) return {};
  resolveLayout(block, type, block.here());
  return type.isComptimeOnly() ? "argument to parameter with comptime-only type must be comptime-known" : "";
}

void bindArgument(Block& block, Call& call, const Arguments& arguments, size_t index) {
  const Parameter& parameter = call.signature.parameters[index];
  const zir::Parameter* declared = call.declared() != nullptr ? &call.declared()->parameters[index] : nullptr;
  Type type = parameter.type;
  if (type.isUnknown() && (declared == nullptr || declared->type)) {
    type = evaluateDependentType(block, call, declared != nullptr ? declared->type : zir::Body());
  }

  CoercionContext context;
  if (call.function != nullptr) {
    context = {CoercionContext::Kind::parameter, call.function->location.at(Piece::item_type, index)};
  }
  const Operand given = evaluateArgument(block, arguments, index, type, whyComptime(block, parameter, type));
  const Operand argument = coerce(block, given, type, context);
  const std::string_view reason = whyComptime(block, parameter, argument.type());

  if (parameter.isComptime && !argument.value() && call.function != nullptr) {
    Error(block, argument.location, "unable to resolve comptime value")
        .note(argument.location, "{}", reason)
        .note(call.function->location.at(Piece::item, index), "parameter declared comptime here")
        .raise();
  }
  call.arguments.push_back(argument);
  call.comptimeArguments.push_back(reason.empty() ? Value() : requireKnown(block, argument, reason));
  call.isGeneric = call.isGeneric || !reason.empty() || parameter.type.isUnknown();
  if (call.frame) revealArgument(block, call, index);
}

/// An argument beyond the parameters of a variadic function, as C passes it.
Operand promoteVariadic(Block& block, Operand argument) {
  Pool& pool = block.pool;
  const Type type = argument.type();
  if (type.is(TypeKind::comptime_int) || type.is(TypeKind::comptime_float)) {
    fail(block, argument.location,
         "integer and float literals passed to variadic function must be casted to a fixed-size number type");
  }
  if (type.isArray())
    fail(block, argument.location, "arrays must be passed by reference to variadic function");

  const Type cInt = pool.cType(CType::c_int);
  if (type.is(TypeKind::function)) {
    argument = coerce(block, argument, pool.pointerType({.child = type, .isConst = true}));
  } else if (type.isFloat() && type.bits() < 64) {
    argument = coerce(block, argument, pool.floatType(FloatFormat::f64));
  } else if (type.isInt() && type.bits() < cInt.bits()) {
    argument = coerce(block, argument, cInt);
  }
  if (!isExternCompatible(block, argument.type(), ExternUse::parameter, argument.location)) {
    Error error(block, argument.location, "cannot pass '{}' to variadic function", type);
    explainNotExtern(block, error, type, ExternUse::parameter, argument.location);
    error.raise();
  }
  return argument;
}

bool isUnsettled(Type result) {
  return result.isUnknown() || (result.isErrorUnion() && result.child().isUnknown());
}

bool infersErrors(const Call& call) { return call.declared() != nullptr && call.declared()->infersErrors; }

/// The return type as written: without the error set, if that is inferred.
Type writtenReturnType(Block& block, Call& call) {
  const Type result = call.signature.result;
  if (!isUnsettled(result)) return infersErrors(call) ? result.child() : result;

  call.isGeneric = true;
  const Type type = evaluateDependentType(
      block, call, call.declared() != nullptr ? call.declared()->returnType : zir::Body());
  if (type.is(TypeKind::opaque)) {
    Error(block, call.function->location.at(Piece::type), "opaque return type '{}' not allowed", type)
        .noteDeclaration(type)
        .raise();
  }
  if (infersErrors(call)) checkErrorUnionPayload(block, type, call.function->location.at(Piece::type));
  return type;
}

// ---- Calls that walk the callee's code

/// An inline call that repeats an enclosing one with the same known arguments can only go on for ever.
void checkInlineRecursion(const Block& block, const Call& call) {
  const auto isSameCall = [&](const Frame& outer) {
    const std::span<const zir::Parameter> parameters = call.declared()->parameters;
    for (size_t i = 0; i < parameters.size(); ++i) {
      const air::Ref passed = outer.slots[parameters[i].slot.index()].ref();
      if (passed.type() != call.arguments[i].type()) return false;
      const Value earlier = passed.value();
      if (earlier != call.arguments[i].value() || (earlier && earlier.reachesComptimeVariable()))
        return false;
    }
    return true;
  };
  for (const Frame* outer = block.frame; outer->inlineCall != nullptr; outer = outer->caller) {
    if (outer->function == call.function && isSameCall(*outer))
      fail(block, block.here(), "inline call is recursive");
  }
}

Result walkCallee(Block& block, Call& call, Type written) {
  Pool& pool = block.pool;
  const Location site = block.here();
  countBranch(block, site);

  Frame& frame = *call.frame;
  frame.function = call.function;
  frame.returnType =
      infersErrors(call) ? pool.errorUnionType(pool.inferredErrorSetType(nullptr), written) : written;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    frame.slots[call.declared()->parameters[i].slot.index()] = call.arguments[i].ref;
  }
  if (!block.isComptime()) {
    checkInlineRecursion(block, call);
    frame.inlineCall =
        block.air.code().arena.make(air::InlineCall{call.function, {site, block.frame->inlineCall}});
  }

  Join join(block, pool.unknownType);
  frame.returnLabel = &join.label();
  join.label().owner = nullptr;
  Block callee = block;
  callee.frame = &frame;
  callee.wantsSafety = hasSafety(block.sema.options.mode);
  callee.isFastMath = false;
  if (block.isComptime()) callee.hint = nullptr;
  walkFunctionCode(callee);
  if (!infersErrors(call)) return join.finish(Result::exit(), site);

  // Each such call infers a set of its own. As an ordinary one it is the same type for every like call.
  const Type inferred = frame.returnType.errorSetType();
  completeErrorSetIfPossible(block.sema, inferred);
  const Result result = join.finish(Result::exit(), site);
  const ErrorSet& errors = inferred.errorSet();
  if (result.isExit() || !errors.isComplete) return result;
  return retype(block, result.ref(),
                pool.errorUnionType(errors.isAny ? pool.anyerror : pool.errorSetType(errors.names), written));
}

/// A call at compile time, whose result is remembered. The return type is worked out only if it must run.
template <typename ReturnType>
Result callAtComptime(Block& block, Call& call, const ReturnType& returnType) {
  checkWalkable(block, call);
  std::vector<Value>& values = call.comptimeArguments;
  uint64_t hash = call.function->index;
  bool isRepeatable = true;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!call.arguments[i].value()) {
      Error(block, call.arguments[i].location, "unable to resolve comptime value")
          .noteComptimeReason()
          .raise();
    }
    values[i] = call.arguments[i].value();
    hash = hashMix(hash, values[i].id());
    isRepeatable = isRepeatable && !values[i].reachesComptimeVariable();
  }

  Unit& unit = block.unit;
  const Memo* memo = block.sema.memos.find(hash, [&](const Memo& known) {
    return known.function == call.function && std::ranges::equal(known.arguments, values);
  });
  // One that would pass the quota runs again, to fail where it does.
  if (memo != nullptr && uint64_t{unit.branches} + memo->branches <= std::max(unit.quota, memo->quota)) {
    unit.branches += memo->branches;
    unit.quota = std::max(unit.quota, memo->quota);
    unit.requestedQuota = std::max(unit.requestedQuota, memo->quota);
    return memo->result;
  }

  const uint32_t branchesBefore = unit.branches;
  const uint32_t outerRequest = std::exchange(unit.requestedQuota, 0);
  const bool outerEffects = std::exchange(unit.hasEffects, false);
  const Result result = walkCallee(block, call, returnType());
  const Value value = result.ref().value();
  if (memo == nullptr && isRepeatable && value && !value.reachesComptimeVariable() && !unit.hasEffects) {
    Arena& arena = block.pool.arena;
    block.sema.memos.add(hash, arena.make(Memo{call.function, arena.copy(values), value,
                                               unit.branches - branchesBefore, unit.requestedQuota}));
  }
  unit.requestedQuota = std::max(unit.requestedQuota, outerRequest);
  unit.hasEffects = unit.hasEffects || outerEffects;
  return result;
}

// ---- Calls at run time

/// Makes the call one of the instance for its arguments, without those that the instance has built in.
void instantiate(Block& block, Call& call, Type written) {
  if (call.decl == nullptr) evaluateDependentType(block, call, {});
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
  if (caller->type.signature().convention.kind == ConventionKind::naked) {
    fail(block, block.here(), "runtime call not allowed in naked function");
  }
  if (call.modifier == CallModifier::always_tail && calleeType != caller->type) {
    fail(block, block.here(),
         "unable to perform tail call: type of function being called '{}' does not match type of calling "
         "function '{}'",
         calleeType, caller->type);
  }
}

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

/// Why the call runs at compile time although its caller does not, if its signature alone shows that.
std::string_view whyCallIsComptime(Block& block, Type result, CallModifier modifier) {
  if (modifier == CallModifier::compile_time)
    return "'.compile_time' call modifier forces comptime evaluation";
  if (isUnsettled(result)) return {};
  resolveLayout(block, result, block.here());
  return result.isComptimeOnly() ? "call to function with comptime-only return type is evaluated at comptime"
                                 : "";
}

Result completeCall(Block& block, Call& call, const Arguments& arguments) {
  const auto isDependent = [](const Parameter& parameter) { return parameter.type.isUnknown(); };
  const bool needsFrame = block.isComptime() || call.isInline() || isUnsettled(call.signature.result) ||
                          std::ranges::any_of(call.signature.parameters, isDependent);
  if (needsFrame && call.decl != nullptr) {
    call.frame.emplace(*call.decl);
    call.frame->caller = block.frame;
    call.frame->callSite = block.here();
  }

  call.arguments.reserve(arguments.size());
  call.comptimeArguments.reserve(arguments.size());
  for (size_t i = 0; i < call.signature.parameters.size(); ++i) bindArgument(block, call, arguments, i);
  for (size_t i = call.arguments.size(); i < arguments.size(); ++i) {
    call.arguments.push_back(
        promoteVariadic(block, evaluateArgument(block, arguments, i, block.pool.unknownType, {})));
  }
  if (block.isComptime()) return callAtComptime(block, call, [&] { return writtenReturnType(block, call); });

  const Type written = writtenReturnType(block, call);
  if (const std::string_view why = whyCallIsComptime(block, written, call.modifier); !why.empty()) {
    const ComptimeReason reason{block.here(), why};
    Block inner = block;
    inner.comptime = &reason;
    return callAtComptime(inner, call, [&] { return written; });
  }
  if (!call.isInline()) return callAtRuntime(block, call, written);
  checkWalkable(block, call);
  return walkCallee(block, call, written);
}

}  // namespace

Result performCall(Block& block, const Operand& callee, const Arguments& arguments, CallModifier modifier) {
  Call call{callee, signatureOf(block, callee), modifier, knownFunction(block, callee)};
  if (call.function != nullptr && !call.function->isExtern())
    call.decl = stateOf(block.sema, *call.function).decl;
  checkCallable(block, call, arguments);

  const std::string_view why =
      block.isComptime() ? "" : whyCallIsComptime(block, call.signature.result, modifier);
  if (why.empty()) return completeCall(block, call, arguments);

  const ComptimeReason reason{block.here(), why};
  Block inner = block;
  inner.comptime = &reason;
  return completeCall(inner, call, arguments);
}

}  // namespace kzig::sema
