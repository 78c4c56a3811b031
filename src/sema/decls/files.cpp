// Source files: finding, parsing and importing them.

#include "sema/decls/files.h"

#include <algorithm>

#include "astgen/astgen.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/resolve.h"
#include "sema/core/unit.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/stage_clock.h"
#include "zir/stored.h"

namespace kzig::sema {

namespace {

constexpr std::string_view kDeviceFile = "gpu/host/Device.zig";

bool isZon(std::string_view path) { return path.ends_with(".zon"); }
bool namesFile(std::string_view import) { return import.ends_with(".zig") || isZon(import); }

const Module* findModule(const Sema& sema, const Module& from, std::string_view name) {
  for (const Module::Dependency& dependency : from.dependencies) {
    if (dependency.name == name) return dependency.module;
  }
  if (name == "std") return sema.options.standard;
  if (name == "builtin") return sema.options.builtin;
  if (name == "root") return sema.options.root;
  return name == "gpu" ? sema.options.gpu : nullptr;
}

/// The path from the module's folder of a file that `from` names. Throws `Failure` if it lies outside.
std::string pathWithinModule(const File& from, std::string_view path, std::string_view action) {
  std::string relative = joinPath(directoryOf(from.relativePath), path);
  if (relative.starts_with("../") || relative.starts_with('/')) {
    throw Failure(fmt::format("{} of file outside module path", action));
  }
  return relative;
}

std::string pathOnDisk(const Module& module, std::string_view relativePath) {
  return joinPath(directoryOf(module.rootPath), relativePath);
}

std::string readInput(Sema& sema, const std::string& path) {
  std::string bytes = readFile(path);
  sema.inputs.push_back(path);
  sema.inputHashes.push_back(hashBytes(bytes));
  return bytes;
}

void lowerFile(Sema& sema, File& file, NameTable& names) {
  const syntax::Mode mode = isZon(file.source->path()) ? syntax::Mode::zon : syntax::Mode::zig;
  file.tree = syntax::parse(*file.source, mode, sema.errors);
  const StageClock::Stage lowering(sema.options.clock, "AstGen");
  if (file.tree) file.zir = astgen::lower(*file.tree, names, sema.errors);
}

/// The ZIR is loaded from its stored form even if that has just been made. So names are interned in one
/// order, and nothing can depend on what the store held.
void lowerLibraryFile(Sema& sema, File& file, uint64_t hash) {
  const LibraryStore* store = sema.options.libraryStore;
  std::optional<StoredFile> stored = store != nullptr ? store->find(hash) : std::nullopt;
  if (stored) {
    file.tree = syntax::Tree::load(stored->tree, *file.source);
  } else {
    NameTable ownNames;
    lowerFile(sema, file, ownNames);
    if (!file.zir) return;
    stored = {SharedBytes(file.tree->store()), SharedBytes(zir::store(*file.zir))};
    if (store != nullptr) store->keep(hash, *stored);
  }
  file.zir = zir::load(std::move(stored->zir), *file.tree, sema.pool.names);
}

void parseFile(Sema& sema, File& file, const std::string& path) {
  const std::optional<std::string>& generated = file.module->generatedSource;
  const StageClock::Stage parsing(sema.options.clock, "read and parse");
  file.source = std::make_shared<SourceFile>(path, generated ? *generated : readInput(sema, path));
  if (file.module->isLibrary && !generated && !isZon(path)) {
    lowerLibraryFile(sema, file, sema.inputHashes.back());
  } else {
    lowerFile(sema, file, sema.pool.names);
  }
}

/// False if the host's analysis has not read the file, or there is none.
bool shareWithHost(Sema& sema, File& file, const std::string& key) {
  const Sema* host = sema.options.host;
  const bool isBuiltin = file.module->isLibrary && file.module->generatedSource;
  if (host == nullptr || isBuiltin || !host->filesByPath.contains(key)) return false;
  const File& original = *host->filesByPath.at(key);
  file.source = original.source;
  file.tree = original.tree;
  file.zir = original.zir;
  if (const auto input = std::ranges::find(host->inputs, file.source->path()); input != host->inputs.end()) {
    sema.inputs.push_back(*input);
    sema.inputHashes.push_back(host->inputHashes[input - host->inputs.begin()]);
  }
  return true;
}

File& loadRoot(Sema& sema, const Module& module) {
  const auto known = sema.moduleRoots.find(&module);
  if (known != sema.moduleRoots.end()) return *known->second;
  return *(sema.moduleRoots[&module] = &loadFile(sema, module, fileNameOf(module.rootPath)));
}

/// Null if the name is no file and no module. Throws `Failure` if the file cannot be had.
File* loadImport(Sema& sema, File& from, Name import) {
  if (const auto known = from.imports.find(import); known != from.imports.end()) return known->second;
  File* file = nullptr;
  if (const Module* module = findModule(sema, *from.module, import.text())) {
    file = &loadRoot(sema, *module);
  } else if (from.module == sema.options.runtime && import.text().starts_with("compiler_rt/")) {
    // The root of that module exports its routines but does not name them, so lib/ goes to its files.
    file = &loadFile(sema, *findModule(sema, *from.module, "compiler_rt"), std::string(import.text()));
  } else if (namesFile(import.text())) {
    file = &loadFile(sema, *from.module, pathWithinModule(from, import.text(), "import"));
  }
  return from.imports[import] = file;
}

void loadUserImports(Sema& sema, File& file) {
  for (const zir::Import& import : file.zir->imports) {
    const Module* module = findModule(sema, *file.module, import.path.text());
    if (module != nullptr && module->isLibrary) continue;
    try {
      loadImport(sema, file, import.path);
    } catch (const Failure& failure) {
      sema.errors.push_back({Location{file.tree.get(), import.node}.at(Piece::item).span(), failure.what()});
    }
  }
}

/// `a.b` for `a/b.zig`.
std::string typeNameOf(const File& file) {
  std::string name = file.relativePath.substr(0, file.relativePath.rfind('.'));
  std::ranges::replace(name, '/', '.');
  return name;
}

}  // namespace

File& loadFile(Sema& sema, const Module& module, const std::string& relativePath) {
  const std::string path = pathOnDisk(module, relativePath);
  const std::string key = module.generatedSource ? module.name : canonicalPath(path);
  if (const auto known = sema.filesByPath.find(key); known != sema.filesByPath.end()) return *known->second;

  File file = {&module, relativePath};
  if (!shareWithHost(sema, file, key)) parseFile(sema, file, path);
  if (!module.isLibrary) sema.program.userFiles.push_back(file.tree.get());
  file.hasErrors = file.zir == nullptr;
  if (file.zir) file.constants.resize(file.zir->constants.size());
  if (&module == sema.options.gpu && relativePath == kDeviceFile && !sema.pool.target.isGpu())
    sema.launches.usesDevice = true;
  return *(sema.filesByPath[key] = &sema.files.emplace_back(std::move(file)));
}

Type typeOfFile(Block& block, File& file) {
  if (file.hasErrors) throw UnitFailed();
  if (!file.type) {
    file.type =
        declareContainer(block, file, nullptr, *file.zir->root, block.pool.name(typeNameOf(file))).type;
  }
  return file.type;
}

File& loadModule(Sema& sema, const Module& module) {
  size_t next = sema.files.size();
  File& root = loadRoot(sema, module);
  for (; next < sema.files.size(); ++next) {
    File& file = sema.files[next];
    if (file.zir && !file.module->isLibrary) loadUserImports(sema, file);
  }
  return root;
}

Type moduleType(Block& block, const Module& module, Location where) {
  try {
    return typeOfFile(block, loadRoot(block.sema, module));
  } catch (const Failure& failure) {
    fail(block, where, "{}", failure.what());
  }
}

Result analyzeImport(Block& block, const zir::NameWithType& inst) {
  const Location where = block.here(Piece::item);
  File* file = nullptr;
  try {
    file = loadImport(block.sema, *block.frame->file, inst.name);
  } catch (const Failure& failure) {
    fail(block, where, "{}", failure.what());
  }
  if (file == nullptr) {
    fail(block, where, "no module named '{}' available within module '{}'", inst.name,
         block.frame->file->module->name);
  }
  if (file->hasErrors || !isZon(file->relativePath)) return typeOfFile(block, *file);
  return lowerZon(block, *file->tree, typeOperand(block, inst.type), where);
}

Result analyzeEmbedFile(Block& block, const zir::Builtin& inst) {
  const std::string name =
      evaluateString(block, inst.arguments[0], "operand to @embedFile must be comptime-known");
  const Location where = block.here(Piece::item);
  if (name.empty()) fail(block, where, "file path name cannot be empty");

  const File& from = *block.frame->file;
  try {
    const Module* module = findModule(block.sema, *from.module, name);
    const std::string path = module != nullptr
                                 ? module->rootPath
                                 : pathOnDisk(*from.module, pathWithinModule(from, name, "embed"));
    return block.pool.string(readInput(block.sema, path));
  } catch (const Failure& failure) {
    fail(block, where, "{}", failure.what());
  }
}

}  // namespace kzig::sema
