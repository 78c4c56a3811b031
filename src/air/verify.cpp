#include "air/verify.h"

#include <vector>

#include "air/op_groups.h"
#include "air/op_info.h"
#include "air/print.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::air {
namespace {

bool isPlainPointer(Type type) { return type.isPointer() && !type.isSlice(); }

bool hasPart(Type type, uint64_t index) {
  if (type.isSlice() || type.isErrorUnion()) return index <= 1;
  if (type.isOptional())
    return index == Type::kPayloadPart || (index == Type::kFlagPart && type.optionalHasFlag());
  if (type.isArrayOrVector()) return index < type.length() || (index == type.length() && type.sentinel());
  if (!type.isContainer() || type.backingInt()) return false;
  return index == Type::kTagPart ? static_cast<bool>(type.container().tagType) : index < type.fields().size();
}

class Verifier {
 public:
  Verifier(const Code& code, Pool& pool) : code_(code), pool_(pool), states_(code.instCount, State::unseen) {}

  /// `owner` is null for the function's own body.
  void checkBody(const Body& body, const Inst* owner) {
    current_ = owner;
    require(!body.insts.empty(), "a body is empty");
    for (const Inst* inst : body.insts) {
      checkInst(*inst);
      require(inst->isNoreturn() == (inst == body.insts.back()),
              "a body must end with its only 'noreturn' instruction");
    }
    for (const Inst* inst : body.insts) states_[inst->index] = State::out_of_scope;
  }

 private:
  enum class State : uint8_t { unseen, enclosing, available, out_of_scope };

  [[noreturn]] void fail(std::string_view rule) const {
    const std::string_view subject = current_ != nullptr ? toText(current_->op) : "the function";
    throw CompilerBug(fmt::format("invalid AIR in {}: {}\n{}", subject, rule, print(code_, current_)));
  }

  void require(bool holds, const char* rule) const {
    if (!holds) fail(rule);
  }

  void requireType(Type found, Type expected, const char* what) const {
    if (found != expected) fail(fmt::format("{} has type '{}' in place of '{}'", what, found, expected));
  }

  bool isIn(State state, const Inst* inst) const {
    return inst != nullptr && inst->index < states_.size() && states_[inst->index] == state;
  }

  void checkInst(const Inst& inst) {
    current_ = &inst;
    require(isIn(State::unseen, &inst), "its index is out of range or used twice");
    checkShape(inst);
    checkResult(inst);
    checkControl(inst);

    states_[inst.index] = State::enclosing;
    for (const Body& body : inst.bodies) checkBody(body, &inst);
    states_[inst.index] = State::available;
    current_ = &inst;
  }

  void checkShape(const Inst& inst) const {
    const OpInfo& info = infoOf(inst.op);
    require(static_cast<bool>(inst.type), "it has no type");
    require(!inst.type.hasLayout() || !inst.type.isComptimeOnly(), "its type is comptime-only");
    require(info.operands == kAny || info.operands == inst.operands.size(), "wrong number of operands");
    require(info.bodies == kAny || info.bodies == inst.bodies.size(), "wrong number of bodies");
    for (const Ref operand : inst.operands) {
      require(static_cast<bool>(operand), "an operand is missing");
      require(operand.value() || isIn(State::available, operand.inst()),
              "an operand does not dominate its use");
    }
  }

  Type pointeeOf(Ref operand) const {
    require(isPlainPointer(operand.type()), "the first operand is not a pointer");
    require(operand.type().pointer().hostSize == 0, "the pointer is to part of a packed value or vector");
    return operand.type().child();
  }

  /// Checks the operands' side of the result rule, and gives the type that the rule asks for.
  Type expectedResult(const Inst& inst) const {
    const std::span<const Ref> operands = inst.operands;
    switch (infoOf(inst.op).result) {
      case Result::any: break;
      case Result::void_: return pool_.voidType;
      case Result::bool_: return pool_.boolType;
      case Result::noreturn: return pool_.noreturnType;
      case Result::pointer: require(isPlainPointer(inst.type), "the result is not a pointer"); break;
      case Result::pointee: return pointeeOf(operands[0]);
      case Result::stores:
        requireType(operands[1].type(), pointeeOf(operands[0]), "the stored value");
        return pool_.voidType;
      case Result::part:
        require(hasPart(operands[0].type(), inst.detail.number), "the operand has no such part");
        return operands[0].type().part(inst.detail.number).type;
      case Result::first: return operands[0].type();
      case Result::same:
        for (const Ref operand : operands) requireType(operand.type(), inst.type, "an operand");
        break;
      case Result::compares:
        requireType(operands[1].type(), operands[0].type(), "the second operand");
        return pool_.withScalar(operands[0].type(), pool_.boolType);
    }
    return inst.type;
  }

  void checkResult(const Inst& inst) const { requireType(inst.type, expectedResult(inst), "the result"); }

  const Inst& targetOf(const Inst& jump, Op expected) const {
    const Inst* target = jump.detail.target;
    require(isIn(State::enclosing, target), "its target does not enclose it");
    require(target->op == expected, "its target is of the wrong kind");
    return *target;
  }

  void checkControl(const Inst& inst) const {
    switch (within<TransferOp>(inst.op)) {
      case TransferOp::br:
        requireType(inst.operands[0].type(), targetOf(inst, Op::block).type, "the operand");
        break;
      case TransferOp::repeat: targetOf(inst, Op::loop); break;
      case TransferOp::dispatch: checkDispatch(inst); break;
      case TransferOp::cond_br:
      case TransferOp::guard: requireType(inst.operands[0].type(), pool_.boolType, "the condition"); break;
      case TransferOp::switch_br: checkCases(inst); break;
      case TransferOp::call: checkCall(inst); break;
      case TransferOp::ret:
        if (code_.function == nullptr) break;
        requireType(inst.operands[0].type(), code_.function->type.signature().result, "the operand");
        break;
    }
  }

  void checkDispatch(const Inst& inst) const {
    const Inst& target = targetOf(inst, Op::switch_br);
    require(target.detail.cases->isDispatched, "its target is not marked as dispatched");
    requireType(inst.operands[0].type(), target.operands[0].type(), "the operand");
  }

  void checkCases(const Inst& inst) const {
    require(inst.detail.cases != nullptr && !inst.bodies.empty(), "it has no cases or no last body");
    for (const Case& item : inst.detail.cases->items) {
      require(item.body < inst.bodies.size(), "a case selects no body");
      require(item.first && item.last, "a case lacks a bound");
      requireType(item.first.type(), inst.operands[0].type(), "a case");
      requireType(item.last.type(), inst.operands[0].type(), "a case");
    }
  }

  void checkCall(const Inst& inst) const {
    require(!inst.operands.empty(), "it has no callee");
    const Type callee = inst.operands[0].type();
    const Type function = callee.isPointer() ? callee.child() : callee;
    require(function.is(TypeKind::function), "the callee is not a function");

    const Signature& signature = function.signature();
    const std::span<const Ref> arguments = inst.operands.subspan(1);
    const size_t count = signature.parameters.size();
    require(signature.isVariadic ? arguments.size() >= count : arguments.size() == count,
            "wrong number of arguments");
    for (size_t index = 0; index < count; ++index) {
      requireType(arguments[index].type(), signature.parameters[index].type, "an argument");
    }
    const bool isChecked = signature.result.is(TypeKind::noreturn) && inst.type.isVoid();
    if (!isChecked) requireType(inst.type, signature.result, "the result");
  }

  const Code& code_;
  Pool& pool_;
  /// By `Inst::index`.
  std::vector<State> states_;
  const Inst* current_ = nullptr;
};

}  // namespace

void verify(const Code& code, Pool& pool) { Verifier(code, pool).checkBody(code.body, nullptr); }

}  // namespace kzig::air
