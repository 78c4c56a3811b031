#pragma once

/// What Sema knows of the whole program. Only the files that resolve things lazily need this header.

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "air/program.h"
#include "sema/analyze.h"
#include "sema/comptime/comptime_memory.h"
#include "sema/core/block.h"
#include "support/diagnostic.h"
#include "support/intern_table.h"
#include "support/source_file.h"
#include "syntax/tree.h"

namespace kzig::sema {

struct ContainerPlan;
struct Decl;

/// How far one lazily analysed unit has got.
enum class Progress : uint8_t { untouched, running, done, failed };

/// Why a unit is analysed: the unit `referrer` used it at `where`, and was itself analysed for `next`.
struct Reason {
  Name referrer;
  Location where;
  const Reason* next = nullptr;
  /// The length of the chain.
  uint32_t depth = 0;
};

/// A unit that another needs before it can go on.
struct Need {
  enum class Kind : uint8_t { decl_type, decl_value, layout, defaults, inferred_errors };

  Kind kind;
  /// Of the declaration, type or function.
  Name name;
  Location where;
  Progress* progress;
};

struct File {
  const Module* module = nullptr;
  /// From the module's folder.
  std::string relativePath;
  /// The analyses of one program for its host and its GPUs share these three.
  std::shared_ptr<const SourceFile> source;
  /// Null if the file has syntax errors.
  std::shared_ptr<const syntax::Tree> tree;
  std::shared_ptr<const zir::File> zir;
  bool hasErrors = false;
  /// The struct that the file is, once something has imported it.
  Type type;
  /// The values of `zir->constants`, each made on first use.
  std::vector<Value> constants;
  std::unordered_map<Name, File*, Name::Hash> imports;
};

/// One outer name that a container uses. Exactly one member is set.
struct Captured {
  Value value;
  Type runtimeType;
  const Decl* decl = nullptr;

  bool operator==(const Captured&) const = default;
};

/// Sema's side of a struct, union, enum or opaque type.
struct Namespace {
  Type type;
  Namespace* parent = nullptr;
  File* file = nullptr;
  /// What declares it. Null for a type that a builtin or literal made from `plan`, or a union's own tag.
  const zir::Container* zir = nullptr;
  const ContainerPlan* plan = nullptr;
  /// With `captures` or `plan`, the type's identity.
  const zir::Inst* site = nullptr;
  std::span<const Captured> captures;
  /// One for each of `zir->decls`, null until first used.
  std::span<Decl*> decls;
  /// Indices of the named declarations in order of `Name::id`, once there has been a search.
  const std::vector<uint32_t>* declsByName = nullptr;
  Progress layout = Progress::untouched;
  Progress defaults = Progress::untouched;
};

struct Decl {
  Namespace* scope = nullptr;
  const zir::Decl* zir = nullptr;
  /// Qualified.
  Name name;
  /// A written type is a unit of its own, so that a value can hold the declaration's own address.
  Progress typeProgress = Progress::untouched;
  Progress valueProgress = Progress::untouched;
  Type type;
  /// Of a constant or function, or what a variable starts with.
  Value value;
  uint32_t alignment = 0;
  AddressSpace space = AddressSpace::generic;
  Name section;
  /// Its address, once something has taken it.
  Value pointer;
};

/// Sema's side of a `Function`.
struct FunctionState {
  Function* function = nullptr;
  /// Null for one that `@extern` names.
  Decl* decl = nullptr;
  /// For an instance: the generic function, and for each of its parameters the comptime argument, or no
  /// value if it is passed at run time.
  const Function* generic = nullptr;
  std::span<const Value> comptimeArguments;
  /// An instance starts with the largest quota of its callers.
  uint32_t quota = 0;
  Progress progress = Progress::untouched;
  /// Set once the body is queued.
  const Reason* reason = nullptr;
};

/// The result of a call at compile time, and what making the call again would do to the quota.
struct Memo {
  const Function* function = nullptr;
  std::span<const Value> arguments;
  Value result;
  uint32_t branches = 0;
  uint32_t quota = 0;
};

/// What is known so far of an inferred error set.
struct InferredErrors {
  std::vector<Name> names;
  /// Other inferred sets that it includes, which were incomplete when it met them.
  std::vector<Type> includes;
  /// Whether the code that it is inferred from has been analysed.
  bool isWalked = false;
};

/// Work that nothing has waited for yet.
struct Job {
  enum class Kind : uint8_t {
    comptime_block,
    export_decl,
    test,
    decl_value,
    signature,
    function_body,
    defaults
  };
  Kind kind;
  Decl* decl = nullptr;
  FunctionState* function = nullptr;
  Namespace* scope = nullptr;
  const Reason* reason = nullptr;
};

struct Sema {
  Sema(Pool& forPool, Options withOptions) : pool(forPool), options(std::move(withOptions)) {}

  Pool& pool;
  Options options;

  // What comes out.
  air::Program program;
  std::vector<Diagnostic> errors;
  std::string log;
  std::vector<Location> logSites;
  std::vector<std::string> inputs;
  std::vector<uint64_t> inputHashes;
  Launches launches;
  std::set<std::string> optionsRead;

  std::deque<Job> jobs;
  /// The units that are under way. Each waits for the next.
  std::vector<Need> running;
  std::deque<File> files;
  std::unordered_map<std::string, File*> filesByPath;
  std::unordered_map<const Module*, File*> moduleRoots;

  /// By the `index` of a container, function or global. A tuple has no namespace, nor `@extern` a
  /// declaration.
  std::vector<Namespace*> namespaces;
  std::deque<FunctionState> functions;
  std::vector<Decl*> globalDecls;

  InternTable<Namespace> containers;
  /// How many types without a name each declaration has made, so that their numbers depend on nothing else.
  std::unordered_map<Name, uint32_t, Name::Hash> anonymousTypes;
  InternTable<FunctionState> instances;
  InternTable<Memo> memos;
  std::unordered_map<const zir::Container*, std::vector<uint32_t>> declsByName;
  std::unordered_map<const ErrorSet*, InferredErrors> inferredErrors;
  ComptimeMemory memory;

  /// The declarations of `std.lang` and lib/runtime.zig that have been looked up, by path.
  std::unordered_map<Name, Value, Name::Hash> langDecls;
  std::unordered_map<Name, Value, Name::Hash> runtimeDecls;
  /// By `Panic`.
  std::vector<Value> panicHandlers;
  CallingConvention cConvention;
  /// What `@typeInfo` has given, by type.
  std::unordered_map<Value, Value, Value::Hash> typeInfos;
  /// What `@extern` has made, by its options as a tuple with the type.
  std::unordered_map<Value, Value, Value::Hash> externs;
  std::unordered_map<Name, size_t, Name::Hash> exportsByName;
  std::unordered_map<Name, size_t, Name::Hash> templateNumbers;
  std::vector<Decl*> tests;
  /// By the value in the analysis of `Options::host`.
  std::unordered_map<Value, Value, Value::Hash> translations;
};

inline FunctionState& stateOf(Sema& sema, const Function& function) { return sema.functions[function.index]; }

/// Null for a type that is not a container, and for a tuple.
inline Namespace* namespaceOf(const Sema& sema, Type type) {
  return type.isContainer() && !type.isTuple() ? sema.namespaces[type.container().index] : nullptr;
}

}  // namespace kzig::sema
