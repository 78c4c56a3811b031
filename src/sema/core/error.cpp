#include "sema/core/error.h"

#include "sema/core/unit.h"

namespace kzig::sema {

namespace {

/// Longer chains of calls and references are cut, since endless recursion makes them by the million.
constexpr size_t kLongestTrace = 256;

void noteCalls(Diagnostic& diagnostic, const Frame* innermost) {
  size_t count = 0;
  Location previous;
  for (const Frame* frame = innermost; frame != nullptr && frame->caller != nullptr; frame = frame->caller) {
    const bool isRepeat = frame->callSite.tree == previous.tree && frame->callSite.node == previous.node;
    if (isRepeat) continue;
    if (++count > kLongestTrace) return;
    previous = frame->callSite;
    diagnostic.notes.push_back(
        {previous.span(), frame->inlineCall != nullptr ? "called inline here" : "called at comptime here"});
  }
}

/// `c` for `a.b.c`, where the dots within a generic type's arguments do not count.
std::string_view unqualified(Name name) {
  const std::string_view text = name.text();
  const size_t dot = text.find_last_of(".)");
  return dot != std::string_view::npos && text[dot] == '.' ? text.substr(dot + 1) : text;
}

void traceReferences(Diagnostic& diagnostic, const Reason* innermost) {
  for (const Reason* reason = innermost; reason != nullptr && reason->where; reason = reason->next) {
    if (diagnostic.references.size() == kLongestTrace) return;
    diagnostic.references.push_back({reason->where.span(), std::string(unqualified(reason->referrer))});
  }
}

}  // namespace

Error::Error(const Block& block, Location where, fmt::string_view message, fmt::format_args args, Formatted)
    : block_(block), diagnostic_(new Diagnostic{where.span(), fmt::vformat(message, args)}) {}

Error::Error(Error&&) noexcept = default;
Error::~Error() = default;

Error& Error::addNote(Location where, fmt::string_view message, fmt::format_args args) {
  diagnostic_->notes.push_back({where ? where.span() : diagnostic_->where, fmt::vformat(message, args)});
  return *this;
}

Error& Error::noteDeclaration(Type type) {
  if (!type.isContainer() || !type.container().location) return *this;
  return note(type.container().location, "{} declared here", keywordOf(type.kind()));
}

Error& Error::noteComptimeReason() {
  return block_.isComptime() ? note(block_.comptime->location, "{}", block_.comptime->text) : *this;
}

void Error::raise() {
  noteCalls(*diagnostic_, block_.frame);
  traceReferences(*diagnostic_, block_.unit.reason);
  block_.sema.errors.push_back(std::move(*diagnostic_));
  throw UnitFailed();
}

std::string_view keywordOf(TypeKind container) {
  if (container == TypeKind::union_) return "union";
  if (container == TypeKind::enum_) return "enum";
  return container == TypeKind::opaque ? "opaque" : "struct";
}

void refuseComptimeVariable(const Block& block, Value value, std::string_view role, std::string_view name,
                            Location where) {
  if (!value.reachesComptimeVariable()) return;
  Error(block, where, "{} contains reference to comptime var", role)
      .note(comptimeVariableLocation(block, value), "'{}' points to comptime var declared here", name)
      .raise();
}

void failUndefined(const Block& block, Location where) {
  fail(block, where, "use of undefined value here causes illegal behavior");
}

Value definedValue(const Block& block, const Operand& operand) {
  const Value value = operand.value();
  if (value && value.isUndefined()) failUndefined(block, operand.location);
  return value;
}

Value requireKnown(const Block& block, const Operand& operand, std::string_view reason) {
  if (const Value value = operand.value()) return value;
  Error(block, operand.location, "unable to resolve comptime value")
      .note(operand.location, "{}", reason)
      .raise();
}

void requireRuntime(const Block& block, Location cause) {
  if (!block.isComptime()) return;
  Error error(block, block.here(), "unable to evaluate comptime expression");
  if (cause) error.note(cause, "operation is runtime due to this operand");
  error.noteComptimeReason().raise();
}

}  // namespace kzig::sema
