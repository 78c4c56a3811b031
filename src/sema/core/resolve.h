#pragma once

/// The entry points of the units that the job queue, and not only a use, can start.

#include "sema/core/state.h"

namespace kzig::sema {

/// The declaration at this index of a namespace's ZIR.
Decl& declAt(Sema& sema, Namespace& scope, uint32_t index);

/// The namespace that is `depth` containers out from the one that holds the block's routine.
Namespace& enclosingScope(const Block& block, uint32_t depth);

void resolveDeclValue(Block& block, Decl& decl, Location where);
/// The declaration's type is resolved already. Its value will be, at some point.
Value addressOfDecl(Block& block, Decl& decl, Location where);
void runComptimeBlock(Sema& sema, Decl& decl, const Reason* reason);
/// For a declaration that is marked `export`.
void exportDecl(Block& block, Decl& decl);

/// A new container type and its namespace, which has no declarations yet.
Namespace& newNamespace(Sema& sema, TypeKind kind, ContainerLayout layout, Name name, Location where);

/// Makes the type that ZIR declares, and queues its `comptime` blocks, exports and tests.
Namespace& declareContainer(Block& block, File& file, Namespace* parent, const zir::Container& source,
                            Name name);

/// Where a type is made, and what it is called.
struct Origin {
  const zir::Inst* site;
  File* file;
  Location location;
  Name name;
};

/// The type that a declaration makes from these captures, or a builtin from this plan: the same one each
/// time. If the origin has no name, the block is at the site, and gives it one.
Type declaredContainer(Block& block, const zir::Container& source, Namespace& parent,
                       std::span<const Captured> captures, const Origin& origin);
Type plannedContainer(Block& block, const ContainerPlan& plan, const Origin& origin);

/// Throws `Failure` if the file cannot be read.
File& loadFile(Sema& sema, const Module& module, const std::string& relativePath);
/// The struct that a file is.
Type typeOfFile(Block& block, File& file);

/// Reads a module's root file and, for a user's module, all that it imports. Their errors are recorded.
File& loadModule(Sema& sema, const Module& module);

}  // namespace kzig::sema
