#include "sema/gpu/option.h"

#include "sema/core/error.h"
#include "sema/core/state.h"
#include "sema/types/types.h"
#include "support/number_text.h"
#include "support/spelling.h"

namespace kzig::sema {
namespace {

bool isString(const Pool& pool, Type type) {
  return type == pool.stringType || type == pool.terminatedStringType;
}

/// Whether or not there is a flag, so that a program which compiles has options that can be set.
void checkOptionType(const Block& block, Type type, Location where) {
  const Type payload = type.isOptional() ? type.child() : type;
  if (payload.isNumber() || payload.isBool() || payload.is(TypeKind::enum_) || isString(block.pool, payload))
    return;
  Error(block, where, "an option cannot have type '{}'", type)
      .note(where, "it can be an integer, a float, a bool, an enum, '[]const u8', or an optional of one")
      .raise();
}

/// Reads the value of one flag. The text is never taken as Zig source.
class OptionReader {
 public:
  OptionReader(Block& block, std::string_view name, std::string_view text)
      : block_(block), pool_(block.pool), name_(name), text_(text) {}

  Value read(Type type) {
    resolveLayout(block_, type, block_.here());
    if (type.isOptional())
      return text_ == "null" ? pool_.null(type) : pool_.wrapped(type, read(type.child()));
    if (type.isAnyInt()) return readInteger(type);
    if (type.isAnyFloat()) return readFloat(type);
    if (type.isBool()) return readBool();
    if (type.is(TypeKind::enum_)) return readEnum(type);
    return pool_.stringSlice(type, text_);
  }

 private:
  Error mismatch(Type type) const {
    return Error(block_, block_.here(), "the value of '-D{}={}' is not of type '{}'", name_, text_, type);
  }

  Value readInteger(Type type) const {
    const std::optional<BigInt> number = parseInteger(text_);
    if (!number) mismatch(type).raise();
    if (type.isInt() && !number->fits(type.bits(), type.isSigned())) {
      mismatch(type)
          .note({}, "expected an integer from {} to {}", BigInt::minOf(type.bits(), type.isSigned()),
                BigInt::maxOf(type.bits(), type.isSigned()))
          .raise();
    }
    return pool_.integer(type, *number);
  }

  Value readFloat(Type type) const {
    const FloatFormat format = type.floatFormat();
    if (isTooLarge(text_, format)) mismatch(type).note({}, "the number is too large").raise();
    const std::optional<Float> number = parseFloat(text_, format);
    if (!number) mismatch(type).raise();
    return pool_.floating(type, *number);
  }

  Value readBool() const {
    if (text_ != "true" && text_ != "false")
      mismatch(pool_.boolType).note({}, "expected true or false").raise();
    return pool_.boolean(text_ == "true");
  }

  Value readEnum(Type type) const {
    std::vector<std::string_view> names;
    for (const Field& field : type.fields()) {
      if (field.name.text() == text_) return field.value;
      names.push_back(field.name.text());
    }
    mismatch(type)
        .note(type.container().location, "the enum has no field '{}'{}", text_, didYouMean(text_, names))
        .raise();
  }

  Block& block_;
  Pool& pool_;
  std::string_view name_;
  std::string_view text_;
};

}  // namespace

bool isOptionFunction(const Block& block, const Decl& decl) {
  return decl.scope->file->module == block.sema.options.gpu && decl.name.text() == "gpu.option.option";
}

Value readOption(Block& block, std::span<const Operand> arguments) {
  const Operand& typeArgument = arguments[0];
  const Operand& nameArgument = arguments[1];
  const Type type = definedValue(block, typeArgument).asType();
  checkOptionType(block, type, typeArgument.location);
  const std::string name = loadString(block, definedValue(block, nameArgument), nameArgument.location);
  if (name.empty() || name.find('=') != std::string::npos) {
    fail(block, nameArgument.location, "an option's name cannot be empty or contain '='");
  }

  block.sema.optionsRead.insert(name);
  const auto given = block.sema.options.userOptions.find(name);
  if (given == block.sema.options.userOptions.end()) return {};
  return OptionReader(block, name, given->second).read(type);
}

}  // namespace kzig::sema
