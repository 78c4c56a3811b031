#include "codegen/c/symbols.h"

#include <algorithm>

#include "codegen/c/constants.h"
#include "codegen/c/image.h"
#include "codegen/c/unit.h"
#include "codegen/refusal.h"
#include "support/bug.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/text.h"

namespace kzig::codegen::c {
namespace {

bool isPlainSymbol(std::string_view name, std::string_view punctuation) {
  const auto isAllowed = [&](char byte) {
    return isWordByte(byte) || punctuation.find(byte) != std::string_view::npos;
  };
  return !name.empty() && !isDigit(name[0]) && std::ranges::all_of(name, isAllowed);
}

/// The assembler label and attributes that give a declaration its link name. gcc copies a label into its
/// assembly, where quotes protect all but a few bytes.
std::string linkage(const LinkName& link, syntax::Location location) {
  const std::string_view name = link.name.text();
  if (name.empty() || name[0] == '*' || name.starts_with("llvm.") || std::ranges::any_of(name, isControl) ||
      name.find_first_of("\"\\") != std::string_view::npos) {
    failAt(location, fmt::format("{} cannot be the name of a symbol in C", quoteString(name)));
  }
  const std::string literal = stringLiteral(name);
  std::string text =
      fmt::format(" __asm__({})", isPlainSymbol(name, "") ? literal : "KZ_QUOTED(" + literal + ")");
  if (link.linkage == Linkage::weak) text += " __attribute__((weak))";
  if (link.visibility != Visibility::default_) {
    text += fmt::format(" __attribute__((visibility(\"{}\")))",
                        link.visibility == Visibility::hidden ? "hidden" : "protected");
  }
  return text;
}

std::string sectionAttribute(const Symbol& symbol) {
  if (!symbol.section) return "";
  const std::string_view name = symbol.section.text();
  if (!isPlainSymbol(name, ".$-")) {
    failAt(symbol.location, fmt::format("{} cannot be the name of a section in C", quoteString(name)));
  }
  return fmt::format(" __attribute__((section({})))", stringLiteral(name));
}

std::string functionAttributes(const Function& function, const air::Code& code) {
  const CallingConvention& convention = function.type.signature().convention;
  std::string text = sectionAttribute(function);
  if (function.alignment != 0) text += fmt::format(" KZ_ALIGN_CODE({})", function.alignment);
  if (convention.kind == CallingConvention::Kind::naked) text += " KZ_NAKED";
  if (convention.stackAlignment != 0) text += " __attribute__((force_align_arg_pointer))";
  if (function.isNoinline) text += " __attribute__((noinline))";
  if (code.body.hint == air::BranchHint::cold) text += " __attribute__((cold))";
  return text;
}

}  // namespace

void Symbols::declareExports() {
  for (const air::Export& entry : unit_.program.exports) exports_.emplace(entry.link.name, &entry);
  for (const air::Export& entry : unit_.program.exports) declareExport(entry);
}

void Symbols::declareExport(const air::Export& entry) {
  const bool isFunction = entry.function != nullptr;
  const std::string& target = isFunction ? nameOf(*entry.function) : nameOf(*entry.global);
  const auto number = static_cast<size_t>(&entry - unit_.program.exports.data());
  aliases_ += fmt::format("extern {0}__typeof__({1}) {2}{3} __attribute__((alias(\"{1}\")));\n",
                          isFunction ? "" : threadLocality(*entry.global), target,
                          identifier(entry.link.name.text(), fmt::format("e{}", number)),
                          linkage(entry.link, entry.location));
}

const Function& Symbols::resolve(const Function& function) const {
  const auto found = function.isExtern() ? exports_.find(function.external.name) : exports_.end();
  return found != exports_.end() && found->second->function != nullptr ? *found->second->function : function;
}

const std::string& Symbols::nameOf(const Function& function) {
  const Function& resolved = resolve(function);
  std::string& name = names_[&resolved];
  try {
    if (name.empty()) name = declare(resolved);
  } catch (const Failure& failure) {
    rethrowAt({resolved.location}, failure);
  }
  return name;
}

const std::string& Symbols::nameOf(const Global& global) {
  const auto found = global.isExtern() ? exports_.find(global.external.name) : exports_.end();
  if (found != exports_.end() && found->second->global != nullptr) return nameOf(*found->second->global);
  std::string& name = global.isExtern() ? externVariables_[global.external.name] : names_[&global];
  if (name.empty()) name = declare(global);
  return name;
}

std::string Symbols::declare(const Function& function) {
  std::string name = identifier(function.name.text(), fmt::format("f{}", function.index));
  const std::string prototype = unit_.types.prototype(function.type.signature(), name);
  if (function.isExtern()) {
    prototypes_ += fmt::format("extern {}{};\n", prototype, linkage(function.external, function.location));
    return name;
  }
  const air::Code* code = unit_.program.codeOf(function);
  invariant(code != nullptr, "the program uses a function that has no code");
  prototypes_ += fmt::format("KZ_STATIC {}{};\n", prototype, functionAttributes(function, *code));
  functions_.push_back(&function);
  return name;
}

std::string_view Symbols::threadLocality(const Global& global) const {
  return global.isThreadLocal && !unit_.options.singleThreaded ? "_Thread_local " : "";
}

std::string Symbols::declare(const Global& global) {
  std::string name = identifier(global.name.text(), fmt::format("g{}", global.index));
  if (global.isExtern()) {
    prototypes_ += fmt::format("extern {}u8 {}[]{};\n", threadLocality(global), name,
                               linkage(global.external, global.location));
    return name;
  }
  invariant(static_cast<bool>(global.initial), "the program uses a global that has no value");
  data_.push_back({.name = name,
                   .content = global.initial,
                   .specifiers = fmt::format("{}{}", threadLocality(global), global.isConst ? "const " : ""),
                   .attributes = sectionAttribute(global),
                   .alignment = global.alignment != 0 ? global.alignment : global.type.alignment(),
                   .location = global.location});
  return name;
}

const std::string& Symbols::nameOfConstant(Value value, uint32_t alignment) {
  Data*& data = constants_[value];
  if (data == nullptr) {
    data_.push_back(
        {.name = fmt::format("constant{}", constants_.size()), .content = value, .specifiers = "const "});
    data = &data_.back();
  }
  data->alignment = std::max({data->alignment, value.type().alignment(), alignment});
  return data->name;
}

const std::string& Symbols::nameOfTagNamer(Type type) {
  std::string& name = tagNamers_[type];
  if (name.empty()) name = defineTagNamer(type);
  return name;
}

std::string Symbols::defineTagNamer(Type type) {
  const Type text = unit_.pool.terminatedStringType;
  std::string name = identifier(fmt::format("name of {}", type), fmt::format("h{}", tagNamers_.size()));
  Writer body;
  for (const Field& field : type.fields()) {
    const Expression matches =
        unit_.scalars.compare("==", {type, "tag"}, {type, literal(unit_, field.value)});
    body.line("if {} return {};", matches,
              bare(literal(unit_, unit_.pool.stringSlice(text, field.name.text()))));
  }
  helpers_ += fmt::format("\nKZ_STATIC {} {}({} tag) {{\n{}  __builtin_unreachable();\n}}\n",
                          unit_.types.name(text), name, unit_.types.name(type), body.text());
  return name;
}

const Function* Symbols::nextToDefine() {
  while (writtenData_ < data_.size()) {
    Data& data = data_[writtenData_++];
    try {
      data.image = writeImage(unit_, data.content, data.name);
    } catch (const Failure& failure) {
      rethrowAt({data.location}, failure);
    }
  }
  return definedFunctions_ < functions_.size() ? functions_[definedFunctions_++] : nullptr;
}

std::string Symbols::text() const {
  std::string declarations;
  std::string definitions;
  for (const Data& data : data_) {
    const std::string head =
        fmt::format("KZ_STATIC {}{}{}{}", data.specifiers, data.image.declaration,
                    data.alignment > 1 ? fmt::format(" KZ_ALIGN({})", data.alignment) : "", data.attributes);
    const std::string definition = fmt::format("{} = {};\n", head, data.image.initializer);
    // What holds addresses is defined after everything is declared.
    declarations += data.image.typeDefinition + (data.image.holdsAddresses ? head + ";\n" : definition);
    if (data.image.holdsAddresses) definitions += definition;
  }
  return fmt::format("{}\n{}\n{}\n{}{}", prototypes_, declarations, definitions, aliases_, helpers_);
}

}  // namespace kzig::codegen::c
