// The identity of structs, unions, enums and opaque types. Their fields come later, in layout.cpp.

#include <algorithm>
#include <vector>

#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/resolve.h"
#include "sema/core/unit.h"
#include "sema/ops/memory.h"
#include "sema/types/types.h"
#include "support/hash.h"

namespace kzig::sema {

namespace {

TypeKind typeKindOf(zir::ContainerKind kind) {
  if (kind == zir::ContainerKind::struct_) return TypeKind::struct_;
  if (kind == zir::ContainerKind::union_) return TypeKind::union_;
  return kind == zir::ContainerKind::enum_ ? TypeKind::enum_ : TypeKind::opaque;
}

ContainerLayout layoutOf(zir::ContainerForm form) {
  if (form == zir::ContainerForm::automatic) return ContainerLayout::automatic;
  return form == zir::ContainerForm::packed ? ContainerLayout::packed : ContainerLayout::extern_;
}

uint64_t idOf(Value value) { return value ? value.id() : 0; }

/// `F(a,b)` for the current call. Empty if an argument is not known, or if the name would be absurdly long,
/// as it soon is when each type is made from the last.
std::string nameOfCall(const Frame& frame) {
  constexpr size_t kLongestName = 10'000;
  std::string name = fmt::format("{}(", frame.name);
  std::string_view separator;
  for (const zir::Parameter& parameter : frame.decl->signature->parameters) {
    const Value argument = frame.slots[parameter.slot.index()].ref().value();
    if (!argument) return {};
    name.append(separator).append(toShallowText(argument));
    separator = ",";
  }
  return name.size() < kLongestName ? name + ")" : "";
}

Name nameOfNewType(const Block& block, const zir::TypeName& wanted, TypeKind kind) {
  const Frame& frame = *block.frame;
  if (wanted.source == zir::NameSource::declaration) return frame.name;
  if (wanted.source == zir::NameSource::variable) {
    return block.pool.name(fmt::format("{}.{}", frame.name, wanted.variable));
  }
  if (wanted.source == zir::NameSource::function && frame.decl->signature != nullptr) {
    if (const std::string name = nameOfCall(frame); !name.empty()) return block.pool.name(name);
  }
  return block.pool.name(
      fmt::format("{}__{}_{}", frame.name, keywordOf(kind), block.sema.anonymousTypes[frame.name]++));
}

Captured captureLocal(Block& block, const zir::Capture& capture) {
  const Result local = resultOf(block, capture.local);
  if (!local.ref().value()) return {.runtimeType = local.type()};

  if (capture.kind == zir::CaptureKind::local_place) {
    refuseComptimeVariable(block, local.ref().value(), "captured value", capture.name.text(), block.here());
  }
  const Value value = read(block, local, block.here()).value();
  refuseComptimeVariable(block, value, "captured value", capture.name.text(), block.here());
  return {.value = value};
}

Captured resolveCapture(Block& block, const zir::Capture& capture) {
  if (capture.local) return captureLocal(block, capture);
  if (capture.kind == zir::CaptureKind::outer) return block.frame->scope->captures[capture.index];
  return {.decl = &declAt(block.sema, enclosingScope(block, capture.depth), capture.index)};
}

bool passesFilters(const Sema& sema, const Decl& test) {
  const std::vector<std::string>& filters = sema.options.testFilters;
  const auto isInName = [&](const std::string& filter) {
    return test.name.text().find(filter) != std::string::npos;
  };
  return !test.zir->name || filters.empty() || std::ranges::any_of(filters, isInName);
}

/// Queues what is analysed just because its container is.
void queueEagerDecls(Block& block, Namespace& scope) {
  Sema& sema = block.sema;
  // The `comptime` blocks of std's root bring in the start-up code of a process.
  const bool skipsStartUp = sema.pool.target.isGpu() && scope.file->module == sema.options.standard &&
                            scope.parent == nullptr && scope.file == sema.moduleRoots[sema.options.standard];
  // Those of compiler_rt export every routine, whereas another program holds only the ones that it calls.
  const Module& module = *scope.file->module;
  if (module.isLibrary && module.name == "compiler_rt" && &module != sema.options.root) return;
  // Those of a program that launches kernels are for its host.
  if (sema.options.host != nullptr && !module.isLibrary) return;
  const auto queue = [&](Job::Kind kind, Decl& decl) {
    sema.jobs.push_back(
        {.kind = kind, .decl = &decl, .reason = reasonAt(block, block.frame ? block.here() : Location())});
  };

  for (uint32_t i = 0; i < scope.decls.size(); ++i) {
    const zir::Decl& source = scope.zir->decls[i];
    const bool isTest = source.kind == zir::DeclKind::test || source.kind == zir::DeclKind::decl_test;
    if (source.kind == zir::DeclKind::comptime_block && !skipsStartUp) {
      queue(Job::Kind::comptime_block, declAt(sema, scope, i));
    } else if (source.isExport) {
      queue(Job::Kind::export_decl, declAt(sema, scope, i));
    } else if (isTest && scope.file->module == sema.options.tested &&
               passesFilters(sema, declAt(sema, scope, i))) {
      sema.tests.push_back(scope.decls[i]);
      queue(Job::Kind::test, *scope.decls[i]);
    }
  }
}

bool isSamePlan(const ContainerPlan& a, const ContainerPlan& b) {
  const auto isSameField = [](const Field& x, const Field& y) {
    return x.name == y.name && x.type == y.type && x.value == y.value && x.alignment == y.alignment &&
           x.isComptime == y.isComptime;
  };
  return a.layout == b.layout && a.argument == b.argument && a.isNonExhaustive == b.isNonExhaustive &&
         std::ranges::equal(a.fields, b.fields, isSameField);
}

}  // namespace

Namespace& newNamespace(Sema& sema, TypeKind kind, ContainerLayout layout, Name name, Location where) {
  const Type type = sema.pool.containerType(kind, name, where, layout);
  Namespace* scope = sema.pool.arena.make(Namespace{.type = type});
  sema.namespaces.resize(type.container().index + 1);
  sema.namespaces.back() = scope;
  return *scope;
}

Namespace& declareContainer(Block& block, File& file, Namespace* parent, const zir::Container& source,
                            Name name) {
  Namespace& scope = newNamespace(block.sema, typeKindOf(source.kind), layoutOf(source.form), name,
                                  {file.tree.get(), source.node});
  scope.parent = parent;
  scope.file = &file;
  scope.zir = &source;
  scope.decls = block.pool.arena.array<Decl*>(source.decls.size());
  queueEagerDecls(block, scope);
  return scope;
}

Type declaredContainer(Block& block, const zir::Container& source, Namespace& parent,
                       std::span<const Captured> captures, const Origin& origin) {
  uint64_t hash = hashMix(0, reinterpret_cast<uintptr_t>(origin.site));
  for (const Captured& captured : captures) {
    hash = hashMix(
        hash, idOf(captured.value) + idOf(captured.runtimeType) + reinterpret_cast<uintptr_t>(captured.decl));
  }

  const auto matches = [&](const Namespace& known) {
    return known.site == origin.site && std::ranges::equal(known.captures, captures);
  };
  const auto create = [&] {
    if (!captures.empty()) checkInstantiation(block, "type", block.sema.namespaces.size());
    const Name name =
        origin.name ? origin.name : nameOfNewType(block, source.typeName, typeKindOf(source.kind));
    Namespace& scope = declareContainer(block, *origin.file, &parent, source, name);
    scope.site = origin.site;
    scope.captures = block.pool.arena.copy(captures);
    return &scope;
  };
  return block.sema.containers.intern(hash, matches, create)->type;
}

Result analyzeContainer(Block& block, const zir::Container& inst) {
  const Frame& frame = *block.frame;
  std::vector<Captured> captures;
  captures.reserve(inst.captures.size());
  for (const zir::Capture& capture : inst.captures) captures.push_back(resolveCapture(block, capture));
  return declaredContainer(block, inst, *frame.scope, captures, {frame.current, frame.file});
}

Type plannedContainer(Block& block, const ContainerPlan& plan) {
  Origin origin = {block.frame->current, block.frame->file, block.here()};
  if (plan.isRuntimeArray) {
    origin.site = nullptr;
    origin.name = block.pool.name(fmt::format("@SpirvType(.runtime_array, {})", plan.fields[0].type.child()));
  }
  return plannedContainer(block, plan, origin);
}

Type plannedContainer(Block& block, const ContainerPlan& plan, const Origin& origin) {
  const zir::Inst* site = origin.site;
  uint64_t hash = hashMix(idOf(plan.argument), reinterpret_cast<uintptr_t>(site));
  for (const Field& field : plan.fields) {
    hash = hashMix(hashMix(hash, field.name.id()), (idOf(field.type) << 32) + idOf(field.value));
  }

  const auto matches = [&](const Namespace& known) {
    return known.site == site && isSamePlan(*known.plan, plan);
  };
  const auto create = [&] {
    const Name name = origin.name ? origin.name : nameOfNewType(block, plan.typeName, plan.kind);
    Namespace& scope = newNamespace(block.sema, plan.kind, plan.layout, name, origin.location);
    ContainerPlan* kept = block.pool.arena.make(plan);
    kept->fields = block.pool.arena.copy(plan.fields);
    scope.file = origin.file;
    scope.site = site;
    scope.plan = kept;
    scope.type.container().isRuntimeArray = plan.isRuntimeArray;
    return &scope;
  };
  return block.sema.containers.intern(hash, matches, create)->type;
}

Result analyzeThis(Block& block, const zir::Builtin& /*inst*/) { return block.frame->scope->type; }

}  // namespace kzig::sema
