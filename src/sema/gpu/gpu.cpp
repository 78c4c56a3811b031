// The work-item builtins, and the primitives from which lib/ builds the rest of the `gpu` module.

#include "sema/gpu/gpu.h"

#include <algorithm>
#include <array>
#include <vector>

#include "air/op_info.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/state.h"
#include "support/bug.h"

namespace kzig::sema {

namespace {

using air::Op;

constexpr uint64_t kDimensions = 3;
constexpr std::string_view kPrimitivePrefix = "kzig.";

/// What stands at one place of a primitive's signature.
enum class Slot : uint8_t {
  none,
  void_,
  noreturn,
  bool_,
  word,
  long_word,
  /// A comptime-known `u32`.
  known_word,
  text,
  shared_pointer,
  /// An integer or float of 32 or 64 bits, of the result's type.
  number,
  /// What an atomic operation can take, of the result's type; and a pointer to that.
  atom,
  atom_pointer,
  /// The rest are comptime-known `u32`s, which go into the instruction's detail.
  dimension,
  lane_choice,
  reduction,
  atomic_op,
  order,
  scope,
};

struct Primitive {
  /// Its name is that of the instruction, after the prefix.
  Op op;
  Slot result;
  std::array<Slot, 5> parameters = {};

  size_t arity() const { return std::ranges::find(parameters, Slot::none) - parameters.begin(); }
};

constexpr auto kPrimitives = std::to_array<Primitive>({
    {Op::work_group_count, Slot::word, {Slot::dimension}},
    {Op::wave_size, Slot::word},
    {Op::wave_id, Slot::word},
    {Op::lane_id, Slot::word},
    {Op::ballot, Slot::long_word, {Slot::bool_}},
    {Op::wave_shuffle, Slot::word, {Slot::lane_choice, Slot::word, Slot::word}},
    {Op::wave_reduce, Slot::number, {Slot::reduction, Slot::number}},
    {Op::wave_scan, Slot::number, {Slot::reduction, Slot::number}},
    {Op::barrier, Slot::void_},
    {Op::wave_barrier, Slot::void_},
    {Op::tune, Slot::void_, {Slot::known_word, Slot::known_word}},
    {Op::dynamic_shared, Slot::shared_pointer},
    {Op::dynamic_shared_size, Slot::word},
    {Op::fence, Slot::void_, {Slot::scope, Slot::order}},
    {Op::atomic_rmw, Slot::atom, {Slot::atom_pointer, Slot::atomic_op, Slot::atom, Slot::order, Slot::scope}},
    {Op::has_status, Slot::bool_},
    {Op::user_site, Slot::word},
    {Op::halt, Slot::noreturn},
});

/// `kzig.template` and `kzig.literal` are no instructions: each gives the number of a message's template.
constexpr Primitive kTemplateSignature = {Op::unreachable, Slot::word, {Slot::text}};

/// Nor is `kzig.approximate`, which acts on its scope as `@setFloatMode` does.
constexpr Primitive kApproximateSignature = {Op::unreachable, Slot::void_};

void requireGpu(const Block& block) {
  const Target& target = block.pool.target;
  if (target.isGpu()) return;
  fail(block, block.here(), "builtin only available on GPU targets; targeted architecture is {}",
       target.archName());
}

bool isHalfPair(Type type) {
  return type.isVector() && type.length() == 2 && type.child().isFloat() && type.child().bits() == 16;
}

bool isAtom(const Pool& pool, Type type) {
  const bool isScalar = type.isInt() || type.isFloat() || type.isBool() || type.is(TypeKind::enum_) ||
                        type.isPacked() || type.isAddress();
  if (isHalfPair(type)) return true;
  return isScalar && type.hasRuntimeBits() && type.bitSize() <= pool.target.maxAtomicBits();
}

bool fits(const Pool& pool, Slot slot, Type type, Type result) {
  switch (slot) {
    case Slot::none: return false;
    case Slot::void_: return type.isVoid();
    case Slot::noreturn: return type.is(TypeKind::noreturn);
    case Slot::bool_: return type.isBool();
    case Slot::long_word: return type == pool.u64;
    case Slot::text: return type == pool.stringType;
    case Slot::shared_pointer: return type.isManyPointer() && type.pointer().space == AddressSpace::shared;
    case Slot::number:
      return type == result && (type.isInt() || type.isFloat()) && (type.bits() == 32 || type.bits() == 64);
    case Slot::atom: return type == result && isAtom(pool, type);
    case Slot::atom_pointer:
      return type.isSinglePointer() && type.child() == result && !type.pointer().isConst &&
             type.pointer().hostSize == 0 && type.pointeeAlignment() >= result.alignment();
    case Slot::word:
    case Slot::known_word:
    case Slot::dimension:
    case Slot::lane_choice:
    case Slot::reduction:
    case Slot::atomic_op:
    case Slot::order:
    case Slot::scope: return type == pool.u32;
  }
  bug("unknown slot");
}

void checkSignature(const Block& block, const Function& function, const Primitive& primitive) {
  const Signature& signature = function.type.signature();
  bool matches = !signature.isVariadic && signature.parameters.size() == primitive.arity() &&
                 fits(block.pool, primitive.result, signature.result, signature.result);
  for (size_t i = 0; matches && i < signature.parameters.size(); ++i) {
    matches = fits(block.pool, primitive.parameters[i], signature.parameters[i].type, signature.result);
  }
  if (matches) return;
  Error(block, block.here(), "primitive '{}' cannot have type '{}'", function.external.name, function.type)
      .note(function.location, "function declared here")
      .raise();
}

/// A constant argument as a number or enumerator, of which `last` is the greatest.
template <typename Choice>
Choice choiceOf(const Block& block, const Operand& argument, Choice last) {
  requireKnown(block, argument, "this argument of a primitive must be comptime-known");
  const uint64_t number = definedValue(block, argument).toU64();
  if (number > static_cast<uint64_t>(last)) {
    fail(block, argument.location, "this argument of a primitive must be at most {}, found {}",
         static_cast<uint64_t>(last), number);
  }
  return static_cast<Choice>(number);
}

/// Refuses an operation that the type does not have, or an order that means nothing.
void checkDetail(const Block& block, Op op, Type type, const air::Detail& detail) {
  using air::AtomicOp;
  if ((op == Op::wave_reduce || op == Op::wave_scan) && type.isFloat() &&
      detail.reduction <= air::Reduction::bit_xor) {
    fail(block, block.here(), "a bitwise reduction needs integers or bools, found '{}'", type);
  }
  if (op == Op::fence && detail.atomic.order <= air::AtomicOrder::monotonic) {
    fail(block, block.here(), "a fence's atomic ordering must be acquire or stricter");
  }
  if (op != Op::atomic_rmw) return;
  if (detail.atomic.order == air::AtomicOrder::unordered) {
    fail(block, block.here(), "atomic ordering must not be unordered");
  }
  const AtomicOp operation = detail.atomic.op;
  const bool isBitwise = operation >= AtomicOp::bit_and && operation <= AtomicOp::bit_xor;
  if (isHalfPair(type) && operation == AtomicOp::add) return;
  if (isHalfPair(type) || (operation != AtomicOp::exchange && !type.isInt() && !type.isPacked() &&
                           (isBitwise || !type.isFloat()))) {
    fail(block, block.here(), "type '{}' does not have this atomic operation", type);
  }
}

Result emitInstruction(Block& block, const Primitive& primitive, Type type,
                       std::span<const Operand> arguments) {
  std::vector<air::Ref> operands;
  air::Detail detail = {};
  air::Atomic atomic = {};
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Operand& argument = arguments[i];
    switch (primitive.parameters[i]) {
      case Slot::dimension: detail.number = choiceOf(block, argument, kDimensions - 1); break;
      case Slot::lane_choice: detail.laneChoice = choiceOf(block, argument, air::LaneChoice::down); break;
      case Slot::reduction: detail.reduction = choiceOf(block, argument, air::Reduction::mul); break;
      case Slot::atomic_op: atomic.op = choiceOf(block, argument, air::AtomicOp::min); break;
      case Slot::order: atomic.order = choiceOf(block, argument, air::AtomicOrder::seq_cst); break;
      case Slot::scope: atomic.scope = choiceOf(block, argument, air::Scope::system); break;
      case Slot::known_word:
        operands.emplace_back(block.pool.integer(block.pool.u32, choiceOf(block, argument, UINT32_MAX)));
        break;
      default: operands.push_back(argument.ref);
    }
  }
  if (air::infoOf(primitive.op).detail == air::DetailKind::atomic) detail.atomic = atomic;
  checkDetail(block, primitive.op, type, detail);

  if (primitive.op == Op::user_site) block.sema.program.hasSites = true;
  if (primitive.result == Slot::noreturn) return emitExit(block, primitive.op);
  return emit(block, primitive.op, type, operands, detail);
}

Value numberTemplate(Block& block, std::string text) {
  std::vector<std::string>& templates = block.sema.program.templates;
  const auto [entry, isNew] = block.sema.templateNumbers.try_emplace(block.pool.name(text), templates.size());
  if (isNew) templates.push_back(std::move(text));
  return block.pool.integer(block.pool.u32, entry->second);
}

/// The template that shows this text as it is; 0 if only the running program knows the text.
Value numberLiteral(Block& block, const Operand& text) {
  const Value slice = text.value();
  const Value bytes = slice && !slice.hasUndefined() ? loadSequence(block, slice, text.location) : Value();
  if (!bytes || bytes.hasUndefined()) return block.pool.integer(block.pool.u32, 0);

  std::string escaped;
  for (const char byte : loadString(block, slice, text.location)) {
    escaped.append(byte == '{' || byte == '}' ? 2 : 1, byte);
  }
  return numberTemplate(block, std::move(escaped));
}

}  // namespace

Result analyzeWorkItem(Block& block, const zir::Builtin& inst) {
  requireGpu(block);
  Pool& pool = block.pool;
  const uint64_t dimension =
      evaluateDefined(block, inst.arguments[0], pool.u32, "work group dimension index must be comptime-known")
          .toU64();
  requireRuntime(block, {});

  Op op = Op::work_item_id;
  if (block.op() == zir::Op::work_group_size) op = Op::work_group_size;
  if (block.op() == zir::Op::work_group_id) op = Op::work_group_id;
  if (dimension >= kDimensions) return pool.integer(pool.u32, op == Op::work_group_size ? 1 : 0);
  return emit(block, op, pool.u32, {}, {.number = dimension});
}

bool isGpuPrimitive(const Function& function) {
  return function.external.name.text().starts_with(kPrimitivePrefix);
}

Result emitGpuPrimitive(Block& block, const Function& function, std::span<const Operand> arguments) {
  requireGpu(block);
  const std::string_view name = function.external.name.text().substr(kPrimitivePrefix.size());
  if (name == "approximate") {
    checkSignature(block, function, kApproximateSignature);
    block.isApproximate = true;
    return block.pool.voidValue;
  }
  if (name == "template" || name == "literal") {
    checkSignature(block, function, kTemplateSignature);
    const Operand& text = arguments[0];
    if (name == "literal") return numberLiteral(block, text);
    requireKnown(block, text, "a template must be comptime-known");
    return numberTemplate(block, loadString(block, definedValue(block, text), text.location));
  }

  const auto* primitive =
      std::ranges::find(kPrimitives, name, [](const Primitive& row) { return air::toText(row.op); });
  if (primitive == kPrimitives.end()) {
    fail(block, block.here(), "kzig has no primitive named '{}'", function.external.name);
  }
  checkSignature(block, function, *primitive);
  return emitInstruction(block, *primitive, function.type.signature().result, arguments);
}

}  // namespace kzig::sema
