#include "codegen/wgsl/tree.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "support/format.h"

namespace kzig::codegen::wgsl {
namespace {

using Kind = Expression::Kind;

/// Larger numbers are mostly masks, tags and the bits of floats.
constexpr uint32_t kLargestDecimal = 65'000;

template <typename... Operands>
Expression node(Kind kind, std::string text, Operands... operands) {
  Expression result = {kind, std::move(text)};
  result.operands.reserve(sizeof...(operands));
  (result.operands.push_back(std::move(operands)), ...);
  return result;
}

}  // namespace

std::string_view toText(Type type) {
  constexpr std::array kNames = {"bool", "u32", "vec2u", "f32"};
  return kNames[static_cast<size_t>(type)];
}

Expression literal(std::string text) { return node(Kind::literal, std::move(text)); }

Expression word(uint32_t value) {
  return literal(value <= kLargestDecimal ? fmt::format("{}u", value) : fmt::format("{:#x}u", value));
}

Expression name(std::string text) { return node(Kind::name, std::move(text)); }

Expression read(VariableId variable) { return {.kind = Kind::variable, .variable = variable}; }

Expression call(std::string callee, std::vector<Expression> arguments) {
  return {Kind::call, std::move(callee), std::move(arguments)};
}

Expression prefix(std::string op, Expression operand) {
  return node(Kind::prefix, std::move(op), std::move(operand));
}

Expression infix(Expression left, std::string op, Expression right) {
  return node(Kind::infix, std::move(op), std::move(left), std::move(right));
}

Expression member(Expression whole, std::string field) {
  return node(Kind::member, std::move(field), std::move(whole));
}

Expression element(Expression array, Expression index) {
  return node(Kind::element, "", std::move(array), std::move(index));
}

Statement assign(VariableId target, Expression value) {
  return {.kind = Statement::Kind::assign, .target = target, .value = std::move(value)};
}

Statement branch(Expression condition, Block body, Block otherwise) {
  return {.kind = Statement::Kind::if_,
          .value = std::move(condition),
          .body = std::move(body),
          .otherwise = std::move(otherwise)};
}

Block only(Statement statement) {
  Block block;
  block.push_back(std::move(statement));
  return block;
}

void append(Block& block, Block more) { std::ranges::move(more, std::back_inserter(block)); }

bool breaksOut(const Block& block) {
  return std::ranges::any_of(block, [](const Statement& statement) {
    if (statement.kind != Statement::Kind::if_) return statement.kind == Statement::Kind::break_;
    return breaksOut(statement.body) || breaksOut(statement.otherwise);
  });
}

}  // namespace kzig::codegen::wgsl
