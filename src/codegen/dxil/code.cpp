#include "codegen/dxil/code.h"

#include "support/bug.h"
#include "support/format.h"
#include "support/lookup.h"

namespace kzig::codegen::dxil {
namespace {

using namespace llvm::bitc;

/// All five flags of LLVM 3.7. DXIL has all or none.
constexpr uint64_t kFastMath = 31;
/// The scope of all items.
constexpr uint64_t kCrossThread = 1;
constexpr uint64_t kNotVolatile = 0;

std::vector<uint64_t> attributesOf(OpInfo::Effect effect) {
  constexpr uint64_t kFlag = 0;
  switch (effect) {
    case OpInfo::Effect::pure: return {kFlag, ATTR_KIND_NO_UNWIND, kFlag, ATTR_KIND_READ_NONE};
    case OpInfo::Effect::reads: return {kFlag, ATTR_KIND_NO_UNWIND, kFlag, ATTR_KIND_READ_ONLY};
    case OpInfo::Effect::writes: return {kFlag, ATTR_KIND_NO_UNWIND};
    case OpInfo::Effect::barrier: return {kFlag, ATTR_KIND_NO_DUPLICATE, kFlag, ATTR_KIND_NO_UNWIND};
  }
  bug("no such effect");
}

}  // namespace

// ---- Arithmetic

Value Code::binary(BinaryOpcodes operation, Value a, Value b, Precision precision) {
  if (a.type == types_.f64 && operation == BINOP_SDIV) features_.add(Feature::double_extensions);
  std::vector<Field> fields = {a, b, operation};
  if (precision == Precision::fast) fields.emplace_back(kFastMath);
  return append(FUNC_CODE_INST_BINOP, a.type, std::move(fields));
}

Value Code::compare(unsigned predicate, Value a, Value b, Precision precision) {
  std::vector<Field> fields = {a, b, predicate};
  if (precision == Precision::fast) fields.emplace_back(kFastMath);
  return append(FUNC_CODE_INST_CMP2, types_.i1, std::move(fields));
}

Value Code::select(Value condition, Value a, Value b) {
  return append(FUNC_CODE_INST_VSELECT, a.type, {a, b, condition});
}

Value Code::cast(CastOpcodes operation, Value value, Type type) {
  const bool hasDouble = value.type == types_.f64 || type == types_.f64;
  if (hasDouble && operation >= CAST_FPTOUI && operation <= CAST_SITOFP)
    features_.add(Feature::double_extensions);
  return append(FUNC_CODE_INST_CAST, type, {value, type, operation});
}

Value Code::extract(Value aggregate, unsigned index, Type type) {
  return append(FUNC_CODE_INST_EXTRACTVAL, type, {aggregate, index});
}

std::vector<Value> Code::split(Value number) {
  if (number.type == types_.i32) return {number};
  if (number.type == types_.f32) return {cast(CAST_BITCAST, number, types_.i32)};
  if (number.type == types_.i64) {
    return {cast(CAST_TRUNC, number, types_.i32),
            cast(CAST_TRUNC, binary(BINOP_LSHR, number, 32), types_.i32)};
  }
  const Value halves = call(Op::split_double, {number});
  return {extract(halves, 0, types_.i32), extract(halves, 1, types_.i32)};
}

Value Code::join(const std::vector<Value>& words, Type type) {
  if (type == types_.i32) return words[0];
  if (type == types_.f32) return cast(CAST_BITCAST, words[0], type);
  if (type == types_.f64) return call(Op::make_double, words);
  const Value low = cast(CAST_ZEXT, words[0], type);
  const Value high = binary(BINOP_SHL, cast(CAST_ZEXT, words[1], type), 32);
  return binary(BINOP_OR, low, high);
}

// ---- Operations

Value Code::call(Op op, const std::vector<Value>& arguments, Precision precision) {
  constexpr uint64_t kNoAttributes = 0;
  constexpr uint64_t kStatesFunctionType = 1U << CALL_EXPLICIT_TYPE;
  const OpInfo& info = infoOf(op);
  features_.add(info.feature);
  const Callee& callee = declare(info, arguments);
  std::vector<Field> fields = {kNoAttributes, kStatesFunctionType, callee.type, callee.function,
                               module_.word(info.opcode)};
  fields.insert(fields.end(), arguments.begin(), arguments.end());
  const Value result = append(FUNC_CODE_INST_CALL, callee.result, std::move(fields));

  if (precision == Precision::precise && isFloat(result.type) && isFloat(arguments.front().type)) {
    if (preciseNode_.number == 0) preciseNode_ = module_.addNode({module_.addValue(module_.word(1))});
    module_.instructions.back().precise = preciseNode_;
  }
  return result;
}

Type Code::overloadOf(const OpInfo& info, const std::vector<Value>& arguments) const {
  switch (info.overload) {
    case OpInfo::Overload::none: return types_.none;
    case OpInfo::Overload::i32: return types_.i32;
    case OpInfo::Overload::f64: return types_.f64;
    case OpInfo::Overload::last: return arguments.back().type;
  }
  bug("no such overload");
}

Type Code::resultType(OpInfo::Result result, Type overload) {
  const auto words = [&](const char* name, size_t count) {
    return types_.structure(name, std::vector<Type>(count, types_.i32));
  };
  switch (result) {
    case OpInfo::Result::none: return types_.none;
    case OpInfo::Result::word: return types_.i32;
    case OpInfo::Result::same: return overload;
    case OpInfo::Result::handle: return types_.structure("dx.types.Handle", {types_.pointer(types_.i8)});
    case OpInfo::Result::row: return words("dx.types.CBufRet.i32", 4);
    // The fifth is a status.
    case OpInfo::Result::loaded: return words("dx.types.ResRet.i32", 5);
    case OpInfo::Result::halves: return words("dx.types.splitdouble", 2);
    case OpInfo::Result::ballot: return words("dx.types.fouri32", 4);
  }
  bug("no such result");
}

const Code::Callee& Code::declare(const OpInfo& info, const std::vector<Value>& arguments) {
  const Type overload = overloadOf(info, arguments);
  const auto [position, isNew] = callees_.try_emplace({info.className, overload.index});
  Callee& callee = position->second;
  if (!isNew) return callee;

  std::vector<Type> parameters = {types_.i32};
  for (const Value& argument : arguments) parameters.push_back(argument.type);
  const auto suffix = lookUp<std::string_view>(overload, {{types_.none, ""},
                                                          {types_.i32, ".i32"},
                                                          {types_.i64, ".i64"},
                                                          {types_.f32, ".f32"},
                                                          {types_.f64, ".f64"}});
  callee.result = resultType(info.result, overload);
  callee.type = types_.function(callee.result, parameters);
  callee.function = module_.addFunction(
      {fmt::format("dx.op.{}{}", info.className, suffix), callee.type, attributesOf(info.effect)});
  return callee;
}

// ---- Memory

Value Code::allocate(Type array) {
  constexpr uint64_t kStatesValueType = 1U << 6U;
  const Field count = {module_.word(1), Field::Form::absolute};
  return append(FUNC_CODE_INST_ALLOCA, types_.pointer(array),
                {array, types_.i32, count, alignmentOf(types_.i32) | kStatesValueType});
}

Value Code::element(Value array, Type cell, uint64_t length, AddressSpace space, Value index) {
  constexpr uint64_t kMayBeOutOfBounds = 0;
  return append(FUNC_CODE_INST_GEP, types_.pointer(cell, space),
                {kMayBeOutOfBounds, types_.array(cell, length), array, module_.word(0), index});
}

Value Code::load(Value pointer, Type cell, bool isVolatile) {
  return append(FUNC_CODE_INST_LOAD, cell, {pointer, cell, alignmentOf(cell), isVolatile});
}

void Code::store(Value pointer, Value value, bool isVolatile) {
  append(FUNC_CODE_INST_STORE, types_.none, {pointer, value, alignmentOf(value.type), isVolatile});
}

Value Code::update(RMWOperations operation, Value pointer, Value value) {
  if (value.type == types_.i64) features_.add(Feature::wide_shared_atomics);
  return append(FUNC_CODE_INST_ATOMICRMW_OLD, value.type,
                {pointer, value, operation, kNotVolatile, ORDERING_SEQCST, kCrossThread});
}

Value Code::compareExchange(Value pointer, Value expected, Value value) {
  constexpr uint64_t kNotWeak = 0;
  if (value.type == types_.i64) features_.add(Feature::wide_shared_atomics);
  const Value outcome = append(
      FUNC_CODE_INST_CMPXCHG, types_.tuple({value.type, types_.i1}),
      {pointer, expected, value, kNotVolatile, ORDERING_SEQCST, kCrossThread, ORDERING_SEQCST, kNotWeak});
  return extract(outcome, 0, value.type);
}

// ---- Control flow

Value Code::phi(Type type) { return append(FUNC_CODE_INST_PHI, type, {type}); }

void Code::addIncoming(Value phi, Value value, uint32_t block) {
  std::vector<Field>& fields = module_.instructions[producers_[phi.index]].fields;
  fields.insert(fields.end(), {Field(value, Field::Form::signed_relative), Field(block)});
}

void Code::jump(uint32_t block) { terminate(FUNC_CODE_INST_BR, {block}); }

void Code::branch(Value condition, uint32_t ifTrue, uint32_t ifFalse) {
  terminate(FUNC_CODE_INST_BR, {ifTrue, ifFalse, condition});
}

void Code::leave() { terminate(FUNC_CODE_INST_RET, {}); }

void Code::terminate(unsigned code, std::vector<Field> fields) {
  append(code, types_.none, std::move(fields));
  ++module_.blockCount;
}

// ---- All instructions

Value Code::append(unsigned code, Type result, std::vector<Field> fields) {
  noteType(result);
  for (const Field& field : fields) {
    if (field.form != Field::Form::literal) noteType(field.value.type);
  }
  const Value value = {Value::Kind::result, static_cast<uint32_t>(producers_.size()), result};
  const bool hasResult = result != types_.none;
  if (hasResult) producers_.push_back(module_.instructions.size());
  module_.instructions.push_back({code, std::move(fields), hasResult});
  return value;
}

void Code::noteType(Type type) {
  if (type == types_.i64) features_.add(Feature::int64);
  if (type == types_.f64) features_.add(Feature::doubles);
}

}  // namespace kzig::codegen::dxil
