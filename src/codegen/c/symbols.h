#pragma once

/// The functions, globals and constants that a translation unit names. Each is declared on first use.
///
/// All definitions are `static` under made-up identifiers. Link names appear only as assembler labels, so
/// that they may be any text, and cannot clash with a keyword or with a builtin of the C compiler.

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "air/program.h"
#include "codegen/c/image.h"
#include "codegen/c/text.h"

namespace kzig::codegen::c {

struct Unit;

class Symbols {
 public:
  explicit Symbols(Unit& unit) : unit_(unit) {}

  /// Comes before any other use, so that an `extern` finds the program's own export of its name.
  void declareExports();

  /// The function that the program exports under the name of an `extern` one; otherwise `function` itself.
  const Function& resolve(const Function& function) const;
  /// An identifier, declared with the signature of `resolve(function)`.
  const std::string& nameOf(const Function& function);
  const std::string& nameOf(const Global& global);
  /// The identifier of read-only data that holds `value`.
  const std::string& nameOfConstant(Value value, uint32_t alignment = 0);
  /// A function from a value of the enum to its name.
  const std::string& nameOfTagNamer(Type type);

  /// Null when every function named so far has been handed out, and all data is written.
  const Function* nextToDefine();

  /// Prototypes, then data, then exports, then helper functions.
  std::string text() const;

 private:
  struct Data {
    std::string name;
    Value content;
    /// Such as `const `.
    std::string specifiers;
    std::string attributes = {};
    uint32_t alignment = 1;
    syntax::Location location = {};
    Image image = {};
  };

  std::string declare(const Function& function);
  std::string declare(const Global& global);
  std::string_view threadLocality(const Global& global) const;
  void declareExport(const air::Export& entry);
  std::string defineTagNamer(Type type);

  Unit& unit_;
  std::unordered_map<const Symbol*, std::string> names_;
  std::unordered_map<Name, const air::Export*, Name::Hash> exports_;
  /// C may take two declarations of a variable for two objects, so each link name gets one.
  std::unordered_map<Name, std::string, Name::Hash> externVariables_;
  std::unordered_map<Value, Data*, Value::Hash> constants_;
  std::unordered_map<Value, std::string, Value::Hash> tagNamers_;

  std::vector<const Function*> functions_;
  size_t definedFunctions_ = 0;
  std::deque<Data> data_;
  size_t writtenData_ = 0;

  std::string prototypes_;
  std::string aliases_;
  std::string helpers_;
};

}  // namespace kzig::codegen::c
