#include "compiler/javascript/interface.h"

#include <algorithm>
#include <locale>

#include "support/format.h"
#include "support/text.h"

namespace kzig::compiler::javascript {
namespace {

using Kind = abi::ElementType::Kind;

/// Removes the first character of UTF-8 text, or else its first byte.
char32_t takeCharacter(std::string_view& text) {
  constexpr char32_t kLowSurrogates = 0xdc00;
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto* start = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* read = start;
  char32_t character = 0;
  char32_t* written = &character;
  std::mbstate_t state = {};
  utf8.in(state, start, start + text.size(), read, &character, &character + 1, written);
  const bool isSurrogate = character >= 0xd800 && character <= 0xdfff;
  const bool isValid = written != &character && !isSurrogate;
  text.remove_prefix(isValid ? read - start : 1);
  return isValid ? character : kLowSurrogates + static_cast<uint8_t>(*start);
}

std::string quote(std::string_view text, char mark, bool isUtf8) {
  const bool isTemplate = mark == '`';
  std::string literal(1, mark);
  while (!text.empty()) {
    const char byte = text.front();
    const bool isAscii = static_cast<uint8_t>(byte) < 0x80;
    if (isUtf8 && !isAscii) {
      literal += fmt::format("\\u{{{:x}}}", static_cast<uint32_t>(takeCharacter(text)));
      continue;
    }
    if (byte == '\n') {
      literal += isTemplate ? "\n" : "\\n";
    } else if (!isAscii || isControl(byte) || text.starts_with("</") || text.starts_with("<!")) {
      literal += fmt::format("\\x{:02x}", static_cast<uint8_t>(byte));
    } else {
      if (byte == mark || byte == '\\' || (isTemplate && byte == '$')) literal += '\\';
      literal += byte;
    }
    text.remove_prefix(1);
  }
  return literal + mark;
}

}  // namespace

std::string quoteText(std::string_view text) { return quote(text, '"', true); }
std::string quoteLines(std::string_view text) { return quote(text, '`', true); }
std::string quoteBytes(std::string_view bytes) { return quote(bytes, '"', false); }

bool isDiscarded(const abi::Member& parameter) { return parameter.name.empty() || parameter.name == "_"; }

bool takesNull(const abi::TypeInfo& type) { return type.isOptional() || type.isSpelled("[*c]"); }

bool takesText(const abi::TypeInfo& type) {
  return type.element == "u8" && !type.isWritable && type.isSpelled("[");
}

std::vector<std::string> typedArraysFor(const abi::TypeInfo& type) {
  const abi::ElementType* number = type.layout.get();
  while (number != nullptr && number->kind == Kind::array) number = &number->element();
  if (number == nullptr || !number->isScalar() || number->size > sizeof(uint64_t)) return {};

  const uint64_t bits = 8 * number->size;
  std::vector<std::string> classes;
  if (number->kind == Kind::float_) {
    classes.push_back(fmt::format("Float{}Array", bits));
    if (bits == 16) classes.emplace_back("Uint16Array");
    return classes;
  }
  classes.push_back(
      fmt::format("{}{}{}Array", bits == 64 ? "Big" : "", number->isSigned ? "Int" : "Uint", bits));
  if (bits == 8 && !number->isSigned) classes.emplace_back("Uint8ClampedArray");
  return classes;
}

bool hasBitFields(const abi::ElementType& layout) {
  if (layout.kind != Kind::integer || layout.fields.empty()) return false;
  uint32_t bits = 0;
  for (const abi::ElementField& field : layout.fields) bits += field.type->bits;
  return bits == layout.bits;
}

const abi::Globals::Variable* findVariable(const abi::ModuleInfo& info, std::string_view symbol) {
  if (!info.globalsBlock) return nullptr;
  const std::vector<abi::Globals::Variable>& variables = info.globalsBlock->variables;
  const auto found = std::ranges::find(variables, symbol, &abi::Globals::Variable::symbol);
  return found == variables.end() ? nullptr : &*found;
}

std::vector<VisibleGlobal> visibleGlobals(const abi::ModuleInfo& info) {
  std::vector<VisibleGlobal> visible;
  for (const abi::GlobalInfo& global : info.globals) {
    const abi::Globals::Variable* variable = global.isConst ? nullptr : findVariable(info, global.name);
    if (global.type.layout != nullptr && (variable != nullptr || global.content))
      visible.push_back({&global, variable});
  }
  return visible;
}

}  // namespace kzig::compiler::javascript
