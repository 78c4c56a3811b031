/// Atomics. C sees every operand as the unsigned integer of its size.

#include <array>
#include <optional>

#include "codegen/c/instructions.h"
#include "support/bug.h"

namespace kzig::codegen::c {
namespace {

using air::AtomicOp;
using air::Inst;

std::string_view orderName(air::AtomicOrder order) {
  constexpr std::array kNames = {"__ATOMIC_RELAXED", "__ATOMIC_RELAXED", "__ATOMIC_ACQUIRE",
                                 "__ATOMIC_RELEASE", "__ATOMIC_ACQ_REL", "__ATOMIC_SEQ_CST"};
  return kNames.at(static_cast<size_t>(order));
}

/// The memory that an atomic instruction works on.
class Cell {
 public:
  Cell(Frame& frame, const Inst& inst)
      : type(inst.operands[0].type().child()),
        order(orderName(inst.detail.atomic.order)),
        frame_(frame),
        pointer_(inst.operands[0]),
        word_(frame.unit.pool.intType(8 * type.size(), false)) {}

  const Type type;
  const std::string_view order;

  Expression address() const {
    return fmt::format("({}{} *){}", pointer_.type().pointer().isVolatile ? "volatile " : "", wordName(),
                       frame_.operand(pointer_));
  }

  /// The spare bits of a narrow integer are those of any stored value.
  Expression toWord(const Expression& value) const {
    if (!type.isFloat()) return fmt::format("({}){}", wordName(), value);
    return frame_.unit.scalars.bitCast({type, value}, frame_.unit.pool.intType(type.bits(), false));
  }

  Expression fromWord(const Expression& word) const {
    if (type.isAddress()) return "(ptr)" + word;
    return frame_.unit.scalars.bitCast({word_, word}, type);
  }

  std::string newWord() const { return frame_.locals.reserve(wordName(), "seen"); }

  /// On failure, leaves what was there in `expected`.
  Expression compareExchange(const std::string& expected, const Expression& value, bool isWeak,
                             air::AtomicOrder onFailure) const {
    return fmt::format("__atomic_compare_exchange_n({}, &{}, {}, {:d}, {}, {})", address(), expected,
                       toWord(value), isWeak, order, orderName(onFailure));
  }

 private:
  const std::string& wordName() const { return frame_.unit.types.name(word_); }

  Frame& frame_;
  air::Ref pointer_;
  Type word_;
};

/// The end of the name of the builtin that does all of it; none if that takes a loop.
std::optional<std::string_view> builtinFor(AtomicOp operation, Type type) {
  const auto ifExact = [&](std::string_view name) {
    return integerOf(type) && isExactInteger(type) ? std::optional(name) : std::nullopt;
  };
  switch (operation) {
    case AtomicOp::exchange: return "exchange_n";
    case AtomicOp::bit_and: return "fetch_and";
    case AtomicOp::bit_or: return "fetch_or";
    case AtomicOp::bit_xor: return "fetch_xor";
    case AtomicOp::add: return ifExact("fetch_add");
    case AtomicOp::sub: return ifExact("fetch_sub");
    case AtomicOp::nand:
    case AtomicOp::max:
    case AtomicOp::min: return std::nullopt;
  }
  bug("unknown atomic operation");
}

/// For the operations that may have no builtin.
Expression combine(Scalars& scalars, AtomicOp operation, const Scalar& old, const Scalar& operand) {
  if (operation == AtomicOp::nand) return scalars.bitNot(scalars.binary(kAnd, old, operand));
  if (operation == AtomicOp::add) return scalars.binary(kAdd, old, operand).text;
  if (operation == AtomicOp::sub) return scalars.binary(kSub, old, operand).text;
  return scalars.binary(operation == AtomicOp::min ? kMin : kMax, old, operand).text;
}

}  // namespace

void emitAtomicLoad(Frame& frame, const Inst& inst) {
  if (!inst.type.hasRuntimeBits()) return;
  const Cell cell(frame, inst);
  frame.define(inst, cell.fromWord(fmt::format("__atomic_load_n({}, {})", cell.address(), cell.order)));
}

void emitAtomicStore(Frame& frame, const Inst& inst) {
  if (!inst.operands[1].type().hasRuntimeBits()) return;
  const Cell cell(frame, inst);
  frame.out.line("__atomic_store_n({}, {}, {});", cell.address(),
                 cell.toWord(frame.operand(inst.operands[1])), cell.order);
}

void emitAtomicRmw(Frame& frame, const Inst& inst) {
  if (!inst.type.hasRuntimeBits()) return;
  const Cell cell(frame, inst);
  const AtomicOp operation = inst.detail.atomic.op;
  const Scalar operand = frame.scalar(inst.operands[1]);
  if (const std::optional<std::string_view> builtin = builtinFor(operation, cell.type)) {
    return frame.define(inst, cell.fromWord(fmt::format("__atomic_{}({}, {}, {})", *builtin, cell.address(),
                                                        cell.toWord(operand.text), cell.order)));
  }
  const std::string seen = cell.newWord();
  const Scalar old = {cell.type, frame.result(inst)};
  const Expression updated = combine(frame.unit.scalars, operation, old, operand);
  frame.out.line("{} = __atomic_load_n({}, __ATOMIC_RELAXED);", seen, cell.address());
  frame.out.line("do {} = {};", old.text, bare(cell.fromWord(seen)));
  frame.out.line("while (!{});", cell.compareExchange(seen, updated, true, air::AtomicOrder::monotonic));
}

void emitCompareExchange(Frame& frame, const Inst& inst) {
  const Type type = inst.type;
  const std::string result = frame.result(inst);
  frame.out.line("KZ_CLEAR({});", result);
  if (!type.child().hasRuntimeBits()) return;

  const Cell cell(frame, inst);
  const air::Atomic& atomic = inst.detail.atomic;
  const std::string seen = cell.newWord();
  frame.out.line("{} = {};", seen, cell.toWord(frame.operand(inst.operands[1])));
  frame.out.open(fmt::format("if (!{})", cell.compareExchange(seen, frame.operand(inst.operands[2]),
                                                              atomic.isWeak, atomic.failureOrder)));
  frame.out.line("{}{} = {};", result, memberOf(type, Type::kPayloadPart), bare(cell.fromWord(seen)));
  if (type.optionalHasFlag()) frame.out.line("{}{} = 1;", result, memberOf(type, Type::kFlagPart));
  frame.out.close();
}

void emitFence(Frame& frame, const Inst& inst) {
  frame.out.line("__atomic_thread_fence({});", orderName(inst.detail.atomic.order));
}

}  // namespace kzig::codegen::c
