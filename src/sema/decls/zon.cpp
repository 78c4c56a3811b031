/// The value of a ZON file. AstGen has checked that it holds only well-formed literals.

#include <algorithm>
#include <string>
#include <vector>

#include "sema/core/error.h"
#include "sema/decls/files.h"
#include "sema/types/types.h"
#include "support/bug.h"
#include "support/stack.h"
#include "syntax/literal.h"
#include "syntax/tree.h"

namespace kzig::sema {
namespace {

using syntax::Node;
using syntax::NodeKind;

/// Refuses a result type that holds something which ZON cannot spell.
class TypeChecker {
 public:
  TypeChecker(Block& block, Location where) : block_(block), where_(where) {}

  /// `outerOptional` is an optional that holds `type` with nothing but pointers between.
  void check(Type type, Type outerOptional = {}) {
    if (type.isPointer()) {
      checkPointer(type, outerOptional);
    } else if (type.isOptional()) {
      if (outerOptional) refuse(outerOptional, "nested optionals");
      check(type.child(), type);
    } else if (type.isArrayOrVector()) {
      check(type.child());
    } else if (type.is(TypeKind::struct_) || type.is(TypeKind::union_)) {
      checkFields(type);
    } else if (!type.isNumber() && !type.isBool() && !type.is(TypeKind::enum_) &&
               !type.is(TypeKind::enum_literal) && !type.is(TypeKind::null)) {
      fail(block_, where_, "type '{}' is not available in ZON", type);
    }
  }

 private:
  [[noreturn]] void refuse(Type type, std::string_view feature) const {
    Error(block_, where_, "type '{}' is not available in ZON", type)
        .note(where_, "ZON does not allow {}", feature)
        .raise();
  }

  void checkPointer(Type type, Type outerOptional) {
    if (!type.pointer().isConst) refuse(type, "mutable pointers");
    if (type.isManyPointer()) refuse(type, "many-pointers");
    if (type.isCPointer()) refuse(type, "C pointers");
    check(type.child(), type.isSlice() ? Type() : outerOptional);
  }

  void checkFields(Type type) {
    if (std::ranges::find(visited_, type) != visited_.end()) return;
    visited_.push_back(type);
    resolveLayout(block_, type, where_);
    for (const Field& field : type.fields()) {
      if (!field.type.isVoid() || !type.is(TypeKind::union_)) check(field.type);
    }
  }

  Block& block_;
  Location where_;
  std::vector<Type> visited_;
};

class ZonReader {
 public:
  ZonReader(Block& block, const syntax::Tree& tree, Location importSite)
      : block_(block), pool_(block.pool), tree_(tree), importSite_(importSite) {}

  /// With the type that the literal's own shape gives.
  Value read(Node node) {
    checkDepth(node);
    if (isInit(node)) return readAnonymous(node);
    if (isString(node)) return pool_.string(stringOf(node));
    const Value scalar = scalarOf(node);
    if (scalar.type().isAnyFloat() && !scalar.toFloat().isFinite()) {
      const Float number = scalar.toFloat();
      const std::string_view what = number.isNan()        ? "NaN"
                                    : number.isNegative() ? "negative infinity"
                                                          : "infinity";
      refuse(node, "{} requires a known result type", what);
    }
    return scalar;
  }

  Value read(Node node, Type type) {
    const Value value = tryRead(node, type);
    if (!value) refuse(node, "expected type '{}'", type);
    return value;
  }

 private:
  template <typename... Args>
  [[noreturn]] void refuse(Node node, fmt::format_string<const Args&...> message, const Args&... args) const {
    Error(block_, {&tree_, node}, message, args...).note(importSite_, "imported here").raise();
  }

  void checkDepth(Node node) const {
    if (stackIsLow()) refuse(node, "expression is nested too deeply");
  }

  // ---- Syntax

  bool isInit(Node node) const {
    return tree_.kind(node) == NodeKind::struct_init || tree_.kind(node) == NodeKind::array_init;
  }
  bool isString(Node node) const {
    return tree_.kind(node) == NodeKind::string_literal || tree_.kind(node) == NodeKind::multiline_string;
  }
  std::span<const Node> itemsOf(Node init) const { return tree_.list(tree_.get<syntax::Init>(init).items); }
  /// `.{}` is both a list and a record.
  bool isList(Node node) const {
    return isInit(node) && (tree_.kind(node) == NodeKind::array_init || itemsOf(node).empty());
  }
  bool isRecord(Node node) const { return tree_.kind(node) == NodeKind::struct_init; }

  /// Of an enum literal or a field's initialiser.
  Name nameOf(Node node) const {
    const std::string_view token = tree_.text(tree_.mainToken(node));
    if (!token.starts_with('@')) return pool_.name(token);
    std::string name;
    syntax::decodeString(token, name);
    return pool_.name(name);
  }

  std::string stringOf(Node node) const {
    std::string text;
    if (tree_.kind(node) == NodeKind::string_literal) {
      syntax::decodeString(tree_.text(tree_.mainToken(node)), text);
      return text;
    }
    for (syntax::Token line = tree_.mainToken(node); tree_.kind(line) == syntax::TokenKind::string_line;
         ++line) {
      text.append(tree_.text(line).substr(2)).push_back('\n');
    }
    text.pop_back();
    return text;
  }

  Value numberOf(std::string_view token) const {
    using Kind = syntax::NumberLiteral::Kind;
    const syntax::NumberLiteral number = syntax::decodeNumber(token);
    if (number.kind == Kind::small_integer) return pool_.integer(pool_.comptimeInt, number.value);
    if (number.kind == Kind::big_integer) {
      if (const std::optional<BigInt> value = BigInt::parse(number.digits, number.base)) {
        return pool_.integer(pool_.comptimeInt, *value);
      }
    } else if (const std::optional<Float> value =
                   Float::parse((number.base == 16 ? "0x0" : "") + number.digits)) {
      return pool_.floating(pool_.comptimeFloat, *value);
    }
    bug("a checked number literal does not parse");
  }

  /// No value for a string or an initialiser.
  Value scalarOf(Node node) const {
    const std::string_view token = tree_.text(tree_.mainToken(node));
    switch (tree_.kind(node)) {
      case NodeKind::number_literal: return numberOf(token);
      case NodeKind::char_literal: return pool_.integer(pool_.comptimeInt, syntax::decodeCharacter(token));
      case NodeKind::enum_literal: return pool_.enumLiteral(nameOf(node));
      case NodeKind::negate: {
        const Value operand = scalarOf(tree_.operand(node));
        return operand.type().isAnyInt() ? pool_.integer(pool_.comptimeInt, -operand.toInt())
                                         : pool_.floating(pool_.comptimeFloat, operand.toFloat().negate());
      }
      case NodeKind::identifier:
        if (token == "null") return pool_.nullLiteral;
        if (token == "true" || token == "false") return pool_.boolean(token == "true");
        return pool_.floating(pool_.comptimeFloat, token == "inf" ? Float::infinity() : Float::nan());
      default: return {};
    }
  }

  // ---- With no result type

  Value readAnonymous(Node init) {
    const bool isTuple = isList(init);
    std::vector<Field> fields;
    std::vector<Value> values;
    for (const Node item : itemsOf(init)) {
      const Value value = values.emplace_back(read(isTuple ? item : tree_.operand(item)));
      fields.push_back({.name = isTuple ? Name() : nameOf(item),
                        .type = value.type(),
                        .value = value,
                        .isComptime = true});
    }
    const Type type = isTuple ? pool_.tupleType(fields) : plannedContainer(block_, {.fields = fields});
    resolveLayout(block_, type, importSite_);
    return pool_.aggregate(type, values);
  }

  // ---- With a result type. These give no value if the literal is of another kind.

  Value tryRead(Node node, Type type) {
    checkDepth(node);
    resolveLayout(block_, type, importSite_);
    switch (type.kind()) {
      case TypeKind::optional: return readOptional(node, type);
      case TypeKind::pointer: return type.isSlice() ? readSlice(node, type) : readPointer(node, type);
      case TypeKind::array:
      case TypeKind::vector: return readArray(node, type);
      case TypeKind::struct_: return readStruct(node, type);
      case TypeKind::union_: return readUnion(node, type);
      default: return readScalar(node, type);
    }
  }

  Value readScalar(Node node, Type type) {
    const Value literal = scalarOf(node);
    if (!literal || literal.type() == type) return literal;
    const Type found = literal.type();
    if (type.isAnyInt() && found.isNumber()) return readInteger(node, literal, type);
    if (type.isAnyFloat() && found.isNumber()) {
      const FloatFormat format = type.floatFormat();
      return pool_.floating(type, found.isAnyInt() ? Float::fromInt(literal.toInt(), format)
                                                   : literal.toFloat().convert(format));
    }
    if (!type.is(TypeKind::enum_) || !found.is(TypeKind::enum_literal)) return {};
    const std::optional<uint32_t> field = type.container().fieldNamed(literal.name());
    if (!field) refuse(node, "enum {} has no member named '{}'", type, literal.name());
    return type.fields()[*field].value;
  }

  Value readInteger(Node node, Value literal, Type type) {
    const bool isFloat = literal.type().isAnyFloat();
    const std::optional<BigInt> number = isFloat ? literal.toFloat().toInt() : literal.toInt();
    if (!number) return {};
    if (isFloat && !literal.toFloat().isInteger()) {
      refuse(node, "fractional component prevents float value '{}' from coercion to type '{}'", literal,
             type);
    }
    if (type.isInt() && !number->fits(type.bits(), type.isSigned())) {
      refuse(node, "type '{}' cannot represent integer value '{}'", type, *number);
    }
    return pool_.integer(type, *number);
  }

  Value readOptional(Node node, Type type) {
    if (scalarOf(node) == pool_.nullLiteral) return pool_.null(type);
    const Value payload = tryRead(node, type.child());
    return payload ? pool_.wrapped(type, payload) : Value();
  }

  Value pointerTo(Value content, Type type) {
    const uint32_t alignment =
        type.pointer().alignment > content.type().alignment() ? type.pointer().alignment : 0;
    return pool_.pointer(type,
                         {.base = Address::Base::constant, .alignment = alignment, .constant = content});
  }

  Value readPointer(Node node, Type type) {
    const Value content = tryRead(node, type.child());
    return content ? pointerTo(content, type) : Value();
  }

  Value readSlice(Node node, Type type) {
    const bool takesText = type.child() == pool_.u8 && (!type.sentinel() || type.sentinel().toU64() == 0);
    Value content;
    if (isString(node) && takesText) {
      content = pool_.string(stringOf(node)).address().constant;
    } else if (isList(node)) {
      content = read(node, pool_.arrayType(itemsOf(node).size(), type.child(), type.sentinel()));
    } else {
      return {};
    }
    const Value start = pointerTo(content, type.part(Type::kPointerPart).type);
    return pool_.slice(type, start, pool_.usizeValue(content.type().length()));
  }

  Value readArray(Node node, Type type) {
    if (!isList(node)) return {};
    const std::span<const Node> items = itemsOf(node);
    if (items.size() != type.length()) {
      if (type.isArray()) return {};
      refuse(node, "expected {} vector elements; found {}", type.length(), items.size());
    }
    std::vector<Value> elements;
    elements.reserve(items.size());
    for (const Node item : items) elements.push_back(read(item, type.child()));
    return pool_.aggregate(type, elements);
  }

  /// The field that the item at `position` of an initialiser is for.
  uint32_t fieldIndexOf(Node item, uint32_t position, Type type) const {
    if (type.isTuple()) {
      if (position >= type.length())
        refuse(item, "index {} outside tuple of length {}", position, type.length());
      return position;
    }
    const std::optional<uint32_t> index = type.container().fieldNamed(nameOf(item));
    if (!index) refuse(tree_.operand(item), "unexpected field '{}'", nameOf(item));
    return *index;
  }

  Value readStruct(Node node, Type type) {
    if (type.isTuple() ? !isList(node) : !isRecord(node)) return {};
    resolveDefaults(block_, type, importSite_);
    const std::span<const Field> fields = type.fields();
    std::vector<Value> values(fields.size());
    std::ranges::transform(fields, values.begin(), &Field::value);

    uint32_t position = 0;
    for (const Node item : itemsOf(node)) {
      const uint32_t index = fieldIndexOf(item, position++, type);
      const Node initializer = type.isTuple() ? item : tree_.operand(item);
      values[index] = read(initializer, fields[index].type);
      if (fields[index].isComptime && values[index] != fields[index].value) {
        refuse(initializer, "value stored in comptime field does not match the default value of the field");
      }
    }
    for (size_t index = 0; index < fields.size(); ++index) {
      if (values[index]) continue;
      if (type.isTuple()) refuse(node, "missing tuple field with index {}", index);
      refuse(node, "missing field '{}'", fields[index].name);
    }
    return pool_.aggregate(type, values);
  }

  /// `.name` for a field of type `void`, and `.{ .name = payload }` for any other.
  Value readUnion(Node node, Type type) {
    const bool isBare = tree_.kind(node) == NodeKind::enum_literal;
    if (!isBare && (!isRecord(node) || itemsOf(node).size() != 1)) return {};
    const Node named = isBare ? node : itemsOf(node).front();
    const std::optional<uint32_t> index = type.container().fieldNamed(nameOf(named));
    if (!index) return {};
    const Type payload = type.fields()[*index].type;
    if (isBare && !payload.isVoid()) return {};
    return pool_.unionValue(type, *index, isBare ? pool_.voidValue : read(tree_.operand(named), payload));
  }

  Block& block_;
  Pool& pool_;
  const syntax::Tree& tree_;
  Location importSite_;
};

}  // namespace

Value lowerZon(Block& block, const syntax::Tree& tree, Type type, Location where) {
  ZonReader reader(block, tree, where);
  const Node root = tree.operand(Node::root);
  if (type.isUnknown()) return reader.read(root);
  TypeChecker(block, where).check(type);
  return reader.read(root, type);
}

}  // namespace kzig::sema
