#include "sim/ptx/operation.h"

#include <algorithm>

#include "codegen/ir/edit.h"
#include "sim/ptx/parse_operands.h"
#include "support/format.h"
#include "support/split_join.h"

namespace kzig::sim::ptx {
namespace {

using enum Operand::Kind;
using Text = std::string_view;

constexpr Text kComponents = "xyzw";
constexpr Text kColors = "rgba";

}  // namespace

bool isScalarInteger(const Type& type) { return isAnyInteger(type) && type.lanes == 1; }

bool isAnyInteger(const Type& type) {
  return (type.isInteger() || type.kind == Type::Kind::bits) && type.laneBits >= 16 && type.laneBits <= 64;
}

bool isStorable(const Type& type) { return type.bits() >= 8; }

Operation::Operation(Body& itsBody, const Instruction& instruction)
    : body(itsBody),
      emitter(body.emitter),
      ir(emitter.ir),
      instruction_(instruction),
      modifiers_(instruction.modifiers) {}

void Operation::finish() const {
  if (!modifiers_.empty()) refuse();
  if (takenOperands_ < operandCount()) fail("too many operands");
}

void Operation::refuse() const {
  emitter.refuse(fmt::format("the instruction '{}{}{}', on line {} of the PTX", opcode(),
                             instruction_.modifiers.empty() ? "" : ".",
                             kzig::join(instruction_.modifiers, "."), instruction_.line));
}

void Operation::fail(Text problem) const {
  failOnLine(instruction_.line, fmt::format("{}, in '{}'", problem, opcode()));
}

// ---- Modifiers

Text Operation::takeFirst(const std::function<bool(Text)>& isWanted) {
  const auto found = std::ranges::find_if(modifiers_, isWanted);
  if (found == modifiers_.end()) return {};
  const Text modifier = *found;
  modifiers_.erase(found);
  return modifier;
}

Text Operation::takeAny(std::initializer_list<Text> modifiers) {
  return takeFirst([&](Text modifier) { return std::ranges::count(modifiers, modifier) != 0; });
}

Text Operation::takeOne(std::initializer_list<Text> modifiers) {
  const Text modifier = takeAny(modifiers);
  if (modifier.empty()) refuse();
  return modifier;
}

const Type* Operation::takeAnyType() {
  const Type* type = nullptr;
  takeFirst([&](Text modifier) { return (type = findType(modifier)) != nullptr; });
  return type;
}

const Type& Operation::takeType(bool (*isAllowed)(const Type&)) {
  const Type* type = takeAnyType();
  if (type == nullptr || !isAllowed(*type)) refuse();
  return *type;
}

bool Operation::hasFloatType() const {
  const Type* type = modifiers_.empty() ? nullptr : findType(modifiers_.back());
  return type != nullptr && type->isFloat();
}

Space Operation::takeSpace() {
  const Text name = takeFirst(
      [](Text modifier) { return findSpace(modifier).value_or(Space::register_) != Space::register_; });
  return findSpace(name).value_or(Space::generic);
}

std::optional<Rounding> Operation::takeRounding(bool isIntegral) {
  const Text name = isIntegral ? takeAny({"rni", "rzi", "rmi", "rpi"}) : takeAny({"rn", "rz", "rm", "rp"});
  if (name.empty()) return std::nullopt;
  constexpr std::array kRoundings = {Rounding::nearest_even, Rounding::toward_zero, Rounding::down,
                                     Rounding::up};
  return kRoundings.at(Text("nzmp").find(name[1]));
}

uint32_t Operation::takeVectorLength() {
  const Text name = takeAny({"v2", "v4", "v8"});
  return name.empty() ? 1 : name[1] - '0';
}

// ---- Operands

const Operand& Operation::operand(size_t index) {
  if (index >= operandCount()) fail("too few operands");
  takenOperands_ = std::max(takenOperands_, index + 1);
  return instruction_.operands[index];
}

std::vector<Operand> Operation::elementsOf(const Operand& operand, size_t count) {
  if (operand.kind == list && operand.parts.size() == count) return operand.parts;
  if (operand.kind != list && count == 1) return {operand};
  const auto* vector = find<Register>(operand);
  if (vector == nullptr || vector->vectorLength != count) fail(fmt::format("expected a list of {}", count));
  std::vector<Operand> elements(count, operand);
  for (size_t index = 0; index < count; ++index) elements[index].component = kComponents.substr(index, 1);
  return elements;
}

std::optional<Register> Operation::registerOf(const Operand& operand) {
  const auto* found = find<Register>(operand);
  if (found == nullptr) return std::nullopt;
  if (found->vectorLength == 1 && operand.component.empty()) return *found;
  const size_t index = std::min(kComponents.find(operand.component), kColors.find(operand.component));
  if (found->vectorLength == 1 || operand.component.size() != 1 || index >= found->vectorLength)
    fail(fmt::format("'{}' has no component '{}'", operand.name, operand.component));
  IrValue position = ir.i32(index);
  return Register{LLVMBuildGEP2(ir.get(), ir.intType(found->bits), found->slot, &position, 1, ""),
                  found->bits};
}

std::optional<Symbol> Operation::symbolOf(const Operand& operand) {
  const Meaning* meaning = body.find(operand.name);
  if (meaning == nullptr) return body.environment.findSymbol(operand.name);
  if (const auto* symbol = std::get_if<Symbol>(meaning)) return *symbol;
  const auto* slot = std::get_if<ParameterSlot>(meaning);
  if (slot == nullptr || slot->address == nullptr) return std::nullopt;
  return Symbol{Space::parameter, slot->address};
}

void Operation::checkWidth(const Operand& operand, uint32_t registerBits, uint32_t bits) const {
  if (registerBits == bits || (allowsWideRegisters_ && registerBits > bits)) return;
  fail(fmt::format("expected a register of {} bits, but '{}' has {}", bits, operand.name, registerBits));
}

IrValue Operation::readName(const Operand& operand, const Type& type) {
  if (const std::optional<Register> found = registerOf(operand)) {
    checkWidth(operand, found->bits, type.bits());
    return ir.load(ir.intType(found->bits), {found->slot});
  }
  if (const std::optional<Symbol> symbol = symbolOf(operand)) return symbol->address;
  if (IrValue special = readSpecialRegister(emitter, operand.name, operand.component)) return special;
  fail(fmt::format("'{}' is not a register or a variable that is known here", operand.name));
}

IrValue Operation::read(const Operand& operand, const Type& type) {
  IrType integerType = ir.intType(type.bits());
  if (operand.kind == name) {
    IrValue value = ir.resize(readName(operand, type), integerType);
    if (operand.value != 0) value = ir.binary(LLVMAdd, value, ir.resize(ir.i64(operand.value), integerType));
    return operand.isNegated ? ir.bitNot(value) : value;
  }
  const bool isNumber =
      operand.kind == integer || operand.kind == single_float || operand.kind == double_float;
  const std::optional<uint64_t> bits = isNumber ? bitsOfNumber(operand, type) : std::nullopt;
  if (!bits) fail(fmt::format("expected an operand of type '.{}'", type.name));
  return type.kind == Type::Kind::predicate ? ir.i1(*bits != 0) : ir.resize(ir.i64(*bits), integerType, true);
}

uint64_t Operation::readConstant(size_t index) {
  if (operand(index).kind != integer) fail("expected a constant");
  return operand(index).value;
}

void Operation::write(const Operand& operand, IrValue value, bool isSigned) {
  if (operand.kind == name && operand.name == "_") return;
  const bool isPlain = operand.kind == name && !operand.isNegated && operand.value == 0;
  const std::optional<Register> found = isPlain ? registerOf(operand) : std::nullopt;
  if (!found) fail("expected a declared register for the result");
  checkWidth(operand, found->bits, codegen::laneBits(LLVMTypeOf(value)));
  ir.store(ir.resize(value, ir.intType(found->bits), isSigned), {found->slot});
}

void Operation::writePair(IrValue first, IrValue second) {
  const Operand& result = operand(0);
  if (result.kind != pair) return write(result, first);
  write(result.parts[0], first);
  write(result.parts[1], second);
}

// ---- Lanes

Values Operation::split(IrValue value, uint32_t count) {
  const uint32_t bits = codegen::laneBits(LLVMTypeOf(value)) / count;
  Values lanes = {ir.resize(value, ir.intType(bits))};
  for (uint32_t index = 1; index < count; ++index)
    lanes.push_back(ir.resize(ir.binary(LLVMLShr, value, index * bits), ir.intType(bits)));
  return lanes;
}

IrValue Operation::join(std::span<const IrValue> lanes) {
  const uint32_t bits = codegen::laneBits(LLVMTypeOf(lanes[0]));
  IrType whole = ir.intType(bits * lanes.size());
  IrValue value = ir.resize(lanes[0], whole);
  for (size_t index = 1; index < lanes.size(); ++index)
    value = ir.binary(LLVMOr, value, ir.binary(LLVMShl, ir.resize(lanes[index], whole), index * bits));
  return value;
}

void Operation::mapLanes(const Type& type, size_t count,
                         const std::function<IrValue(const Values&)>& compute) {
  std::vector<Values> inputs(type.lanes);
  for (size_t index = 1; index <= count; ++index) {
    const Values lanes = split(read(index, type), type.lanes);
    for (size_t lane = 0; lane < lanes.size(); ++lane) inputs[lane].push_back(lanes[lane]);
  }
  Values results;
  for (const Values& input : inputs) results.push_back(compute(input));
  write(0, join(results));
}

// ---- Control flow

IrBlock Operation::newBlock() {
  IrBlock block = ir.newBlock("");
  LLVMInsertExistingBasicBlockAfterInsertBlock(ir.get(), block);
  return block;
}

void Operation::emitIf(IrValue condition, const std::function<void()>& emit) {
  IrBlock next = newBlock();
  IrBlock guarded = newBlock();
  ir.branch(condition, guarded, next);
  startBlock(guarded);
  emit();
  if (!ir.isTerminated()) ir.jump(next);
  startBlock(next);
}

}  // namespace kzig::sim::ptx
