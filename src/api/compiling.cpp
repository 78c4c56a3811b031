// The part of the C API that only libkzig has.

#include <algorithm>
#include <deque>
#include <vector>

#include "abi/packed_image.h"
#include "api/handles.h"
#include "compiler/cache.h"
#include "compiler/image.h"
#include "sim/simulator.h"
#include "support/byte_stream.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/format.h"
#include "support/process.h"
#include "support/stack.h"

namespace kzig::api {
namespace {

/// The loader may know the library by a relative path, so it is resolved before the host can change its
/// folder.
[[gnu::constructor]] void rememberOwnPath() { binaryPath(); }

/// Diagnostics as C sees them.
class DiagnosticList {
 public:
  std::span<const kzig_diagnostic> items() const { return items_; }

  void add(kzig_severity severity, const SourceSpan& where, const std::string& message) {
    kzig_diagnostic& item = items_.emplace_back(kzig_diagnostic{severity, keep(message)});
    if (where.file == nullptr) return;
    const LineColumn position = where.file->lineColumn(where.caret);
    item.path = keep(where.file->path());
    item.line = position.line;
    item.column = position.column;
  }

  void addAll(std::span<const Diagnostic> diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
      add(diagnostic.isWarning ? KZIG_SEVERITY_WARNING : KZIG_SEVERITY_ERROR, diagnostic.where,
          diagnostic.message);
      for (const Note& note : diagnostic.notes) add(KZIG_SEVERITY_NOTE, note.where, note.message);
    }
  }

 private:
  const char* keep(const std::string& text) { return texts_.emplace_back(text).c_str(); }

  std::deque<std::string> texts_;
  std::vector<kzig_diagnostic> items_;
};

HandleTable<kzig_diagnostics, DiagnosticList>& diagnosticLists() {
  static auto& table = *new HandleTable<kzig_diagnostics, DiagnosticList>("diagnostics");
  return table;
}

std::string orEmpty(const char* text) { return text != nullptr ? text : ""; }

std::vector<compiler::ModuleOption> modulesOf(const kzig_compile_options& given) {
  std::vector<compiler::ModuleOption> modules = {
      {.name = stemOf(notNull(given.path, "path")), .rootPath = given.path}};
  if (given.source != nullptr) modules.front().text = given.source;
  std::vector<compiler::Dependency> dependencies;
  for (const kzig_import& entry : itemsAt(given.imports, given.import_count, "imports")) {
    if (std::ranges::count(modules, notNull(entry.name, "name"), &compiler::ModuleOption::name) != 0)
      throw Failure(fmt::format("two modules are named '{}'; the root is named after its file", entry.name));
    modules.push_back({.name = entry.name, .rootPath = notNull(entry.path, "path")});
    dependencies.push_back({entry.name, entry.name});
  }
  for (compiler::ModuleOption& module : modules) module.dependencies = dependencies;
  return modules;
}

/// Of what `compile` puts into a job, the key has all that the source of `builtin` does not show. None if the
/// user has no cache folder.
std::optional<compiler::Cache> cacheOf(const compiler::Job& job, bool mayBeSimulated, bool isProfiled) {
  ByteWriter key;
  key.text(mayBeSimulated ? "image for any device" : "image for a driver");
  key.word(isProfiled ? 1 : 0);
  key.text(job.libraries.zig);
  key.text(job.libraries.kzig);
  key.text(builtinSource(job.builtin));
  key.word(job.options.modules.size());
  for (const compiler::ModuleOption& module : job.options.modules) {
    key.text(module.name);
    // Messages show the first of these, and the second keeps projects from sharing one entry.
    key.text(module.rootPath);
    key.text(canonicalPath(module.rootPath));
    key.word(module.text.has_value() ? 1 : 0);
    key.text(module.text.value_or(""));
  }
  for (const auto& [name, value] : job.options.userOptions) {
    key.text(name);
    key.text(value);
  }
  try {
    return compiler::Cache(compiler::findGlobalCache(""), std::move(key).sealed());
  } catch (const Failure&) {
    return std::nullopt;
  }
}

std::shared_ptr<const abi::Image> compile(const kzig_compile_options& given, DiagnosticList& diagnostics) {
  compiler::Options options = {.modules = modulesOf(given),
                               .code = {.target = orEmpty(given.target), .cpu = orEmpty(given.cpu)}};
  if (given.optimize != nullptr) options.code.optimize = compiler::parseOptimizeMode(given.optimize);
  for (const kzig_option& option : itemsAt(given.options, given.option_count, "options"))
    options.userOptions.push_back({notNull(option.name, "name"), notNull(option.value, "value")});
  const bool isProfiled = given.profiles != 0;
  bool mayBeSimulated = true;
  if (given.device != nullptr) {
    const std::shared_ptr<runtime::Queue> queue = devices().at(given.device);
    queue->device().chooseTarget(options.code.target, options.code.cpu);
    mayBeSimulated = queue->device().isSimulator();
    if (isProfiled) sim::checkCanProfile(queue->device());
  }

  compiler::Job job = compiler::makeKernelJob(std::move(options));
  const std::optional<compiler::Cache> cache =
      given.skips_cache != 0 ? std::nullopt : cacheOf(job, mayBeSimulated, isProfiled);
  if (const std::optional<compiler::Cache::Entry> entry = cache ? cache->find() : std::nullopt)
    return std::make_shared<abi::Image>(abi::unpackImage(entry->results.front()));

  compiler::Compilation compilation(std::move(job));
  compilation.throwErrors();
  checkOptionsAreRead(compilation.job().options, compilation.optionsRead());
  const auto instrument = isProfiled ? sim::markForProfile : sim::instrument;
  compiler::MadeImage made = makeImage(compilation, {.instrument = mayBeSimulated ? instrument : nullptr});
  diagnostics.addAll(compilation.warnings().items());
  // A result from the cache would come without its warnings.
  if (cache && compilation.warnings().items().empty())
    cache->store({compilation.inputs(), compilation.inputHashes(), {abi::packImage(*made.image)}});
  return std::move(made.image);
}

}  // namespace

std::unique_ptr<runtime::Device> openDevice(std::string_view name) {
  return sim::openDevice(name, std::nullopt);
}

std::unique_ptr<runtime::Device> openWithoutGpu() { return openDevice("sim"); }

}  // namespace kzig::api

using namespace kzig;
using namespace kzig::api;

kzig_result kzig_compile(const kzig_compile_options* options, kzig_image** image,
                         kzig_diagnostics** diagnostics) {
  return guard([&] {
    const auto list = std::make_shared<DiagnosticList>();
    if (diagnostics != nullptr) *diagnostics = diagnosticLists().add(list);
    try {
      kzig_image*& result = output(image, "image");
      runOnLargeStack([&] { result = addImage(compile(*notNull(options, "options"), *list)); });
    } catch (const Failure& failure) {
      if (failure.isBare()) list->add(KZIG_SEVERITY_ERROR, {}, failure.what());
      list->addAll(failure.diagnostics());
      throw;
    }
  });
}

kzig_result kzig_diagnostics_list(kzig_diagnostics* diagnostics, const kzig_diagnostic** list,
                                  size_t* count) {
  return guard([&] {
    const kzig_diagnostic*& start = output(list, "list");
    size_t& length = output(count, "count");
    const std::span items = diagnosticLists().at(diagnostics)->items();
    start = items.data();
    length = items.size();
  });
}

kzig_result kzig_diagnostics_free(kzig_diagnostics* diagnostics) {
  return guard([&] { diagnosticLists().remove(diagnostics); });
}
