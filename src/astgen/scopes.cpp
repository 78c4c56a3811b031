#include "astgen/scopes.h"

#include <algorithm>

#include "support/bug.h"
#include "support/format.h"

namespace kzig::astgen {

namespace {
constexpr const char* kBareUnderscore = "'_' used as an identifier without @\"_\" syntax";
}  // namespace

std::string_view toText(Role role) {
  switch (role) {
    case Role::declaration: return "declaration";
    case Role::constant: return "local constant";
    case Role::variable: return "local variable";
    case Role::parameter: return "function parameter";
    case Role::capture: return "capture";
    case Role::tag_capture: return "switch tag capture";
  }
  bug("unknown role");
}

void Scopes::Block::close() const {
  const std::span<const Binding> locals = bindings();
  for (auto local = locals.rbegin(); local != locals.rend(); ++local) scopes_.checkUse(*local);
}

void Scopes::checkUse(const Binding& local) const {
  if (local.use == Token::none && local.discard == Token::none) {
    errors_.report(local.token, fmt::format("unused {}", local.role));
    return;
  }
  if (local.use != Token::none && local.discard != Token::none && !local.mayBeDiscarded) {
    errors_.report(local.discard, fmt::format("pointless discard of {}", local.role))
        .note(local.use, "used here");
  }
  if (local.role == Role::variable && !local.isMutated) {
    errors_.report(local.token, "local variable is never mutated")
        .note(local.token, "consider using 'const'");
  }
}

void Scopes::push(Binding binding, Symbol& symbol) {
  binding.symbol = &symbol;
  binding.hidden = symbol.binding;
  binding.level = level();
  symbol.binding = static_cast<uint32_t>(bindings_.size());
  bindings_.push_back(binding);
}

bool Scopes::reportShadowedPrimitive(Spelling name) {
  if ((!name.symbol->primitive && !name.symbol->looksLikeIntegerType) || symbols_.isQuoted(name.token))
    return false;
  errors_.report(name.token, fmt::format("name shadows primitive '{}'", name.symbol->name))
      .note(name.token, fmt::format("consider using @\"{}\" to disambiguate", name.symbol->name));
  return true;
}

Name Scopes::declareLocal(const Binding& local) {
  if (symbols_.isUnderscore(local.token)) errors_.fail(local.token, kBareUnderscore);
  Symbol& symbol = symbols_.identifier(local.token);
  if (reportShadowedPrimitive({&symbol, local.token})) Errors::raise();
  if (symbol.binding != Symbol::kUnbound) failShadowing(local, symbol);
  push(local, symbol);
  return symbol.name;
}

void Scopes::failShadowing(const Binding& local, const Symbol& symbol) {
  const Binding& earlier = bindings_[symbol.binding];
  if (earlier.role == Role::declaration) {
    errors_.report(local.token, fmt::format("{} shadows declaration of '{}'", local.role, symbol.name))
        .note(earlier.node, "declared here")
        .raise();
  }
  std::string message =
      symbol.binding >= blockStart_
          ? fmt::format("redeclaration of {} '{}'", earlier.role, symbol.name)
          : fmt::format("{} '{}' shadows {} from outer scope", local.role, symbol.name, earlier.role);
  errors_.report(local.token, std::move(message)).note(earlier.token, "previous declaration here").raise();
}

void Scopes::declareMember(Spelling name, Node node, uint32_t index) {
  if (reportShadowedPrimitive(name)) return;
  const Binding* earlier = find(*name.symbol);
  if (earlier != nullptr && earlier->role != Role::declaration) {
    errors_
        .report(name.token,
                fmt::format("declaration '{}' shadows {} from outer scope", name.symbol->name, earlier->role))
        .note(earlier->token, "previous declaration here")
        .raise();
  }
  if (earlier != nullptr && earlier->level == level()) return;
  push({.role = Role::declaration, .token = name.token, .node = node, .index = index}, *name.symbol);
}

Binding& Scopes::resolve(Token token, const Symbol& symbol) {
  if (symbols_.isUnderscore(token)) errors_.fail(token, kBareUnderscore);
  if (symbol.binding == Symbol::kUnbound) {
    errors_.fail(token, fmt::format("use of undeclared identifier '{}'", symbol.name));
  }
  Binding& binding = bindings_[symbol.binding];
  // Only a declaration can hide anything, and only another declaration.
  if (binding.hidden != Symbol::kUnbound) {
    errors_.report(token, "ambiguous reference")
        .note(binding.node, "declared here")
        .note(bindings_[binding.hidden].node, "also declared here")
        .raise();
  }
  return binding;
}

uint32_t Scopes::capture(const Binding& binding, zir::Access access) {
  const Name name = binding.symbol->name;
  uint32_t index = 0;
  for (uint32_t depth = 0; depth < distanceTo(binding); ++depth) {
    zir::Capture wanted{.name = name, .index = index, .kind = zir::CaptureKind::outer};
    if (binding.role == Role::declaration) {
      wanted = {.name = name, .index = binding.index, .depth = depth, .kind = zir::CaptureKind::decl};
    } else if (depth == 0) {
      wanted = {.name = name, .local = binding.ref, .kind = zir::CaptureKind::local};
    }
    std::vector<zir::Capture>& captures = levels_[binding.level + 1 + depth].captures;
    index = static_cast<uint32_t>(std::ranges::find(captures, name, &zir::Capture::name) - captures.begin());
    if (index == captures.size()) captures.push_back(wanted);
    if (wanted.kind == zir::CaptureKind::local && access != zir::Access::value) {
      captures[index].kind = zir::CaptureKind::local_place;
    }
  }
  return index;
}

}  // namespace kzig::astgen
