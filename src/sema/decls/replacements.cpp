#include "sema/decls/replacements.h"

#include <algorithm>
#include <array>

#include "sema/core/lang.h"
#include "sema/core/state.h"
#include "sema/decls/decls.h"
#include "sema/decls/files.h"

namespace kzig::sema {
namespace {

struct Replacement {
  /// Below `std`.
  std::string_view original;
  /// Below lib/runtime.zig.
  std::string_view substitute;
  /// The declaration by which a root file says how the original is to work, and so keeps it.
  std::string_view rootHook = {};
  bool isForTests = false;
  bool isForCpus = false;
};

constexpr Replacement kPanic = {"lang.panic", "panic", "panic"};

constexpr auto kReplacements = std::to_array<Replacement>({
    kPanic,
    {"debug.print", "replacements.print", "std_options_debug_io"},
    {"log.defaultLog", "replacements.defaultLog", "std_options_debug_io"},
    {.original = "testing.allocator", .substitute = "replacements.testing_allocator", .isForTests = true},
    {.original = "lang.CallingConvention.kernel", .substitute = "replacements.kernel", .isForCpus = true},
});

bool applies(Block& block, const Replacement& replacement) {
  const Options& options = block.sema.options;
  if (block.pool.target.isGpu() == replacement.isForCpus) return false;
  if (replacement.isForTests && options.tested == nullptr) return false;
  // The hooks of a program that launches kernels are for its host.
  if (replacement.rootHook.empty() || options.host != nullptr) return true;
  const Type root = moduleType(block, *options.root, block.here());
  const Decl* hook = findDecl(block, root, block.pool.name(replacement.rootHook));
  return hook == nullptr || !isPublic(*hook);
}

}  // namespace

Value replacementFor(Block& block, const Decl& decl) {
  if (decl.scope->file->module != block.sema.options.standard) return {};
  const auto* found = std::ranges::find(kReplacements, decl.name.text(), &Replacement::original);
  if (found == kReplacements.end() || !applies(block, *found)) return {};
  return runtimeDecl(block, found->substitute);
}

Value panicNamespace(Block& block) {
  return applies(block, kPanic) ? runtimeDecl(block, kPanic.substitute) : langDecl(block, "panic");
}

}  // namespace kzig::sema
