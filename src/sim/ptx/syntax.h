#pragma once

/// PTX as it is written. All views point into the text, which must outlive them.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/ptx/types.h"

namespace kzig::sim::ptx {

struct Operand {
  enum class Kind : uint8_t {
    /// Of a register, variable, function or label, with `value` added; or `_`.
    name,
    integer,
    /// `value` has the bits of an f32 or an f64.
    single_float,
    double_float,
    /// `[name + value]`. The name may be empty.
    address,
    /// `{a, b}`, or in a call `(a, b)`.
    list,
    /// `a|b`.
    pair,
  };

  Kind kind = Kind::name;
  /// `!name`.
  bool isNegated = false;
  std::string_view name = {};
  /// The `x` of `%tid.x`.
  std::string_view component = {};
  uint64_t value = 0;
  std::vector<Operand> parts;
};

/// What `.loc` says. A line of 0 means that nothing is known.
struct Location {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;

  auto operator<=>(const Location&) const = default;
};

struct Instruction {
  /// From the guard to the last operand.
  std::string_view text = {};
  uint32_t line = 0;
  Location location = {};
  /// Where the function that holds `location` was inlined.
  Location caller = {};
  std::optional<Operand> guard = {};
  std::string_view opcode = {};
  /// Without their dots.
  std::vector<std::string_view> modifiers = {};
  std::vector<Operand> operands = {};
};

/// `call (results), callee, (arguments), prototype`, of which only the callee must be there.
struct CallOperands {
  std::span<const Operand> results = {};
  const Operand* callee = nullptr;
  std::span<const Operand> arguments = {};
  bool isIndirect = false;
};

CallOperands operandsOfCall(const Instruction& instruction);

/// Consecutive bytes of an initial value.
struct Content {
  uint64_t offset = 0;
  std::string bytes = {};
};

/// Bytes of an initial value that come from an address.
struct Relocation {
  uint64_t offset = 0;
  uint32_t size = 0;
  std::string_view symbol = {};
  uint64_t addend = 0;
  /// Otherwise the address is that in the symbol's own space.
  bool isGeneric = false;
  /// The first bit of the address that is wanted.
  uint32_t shift = 0;
};

struct Variable {
  std::string_view name = {};
  uint32_t line = 0;
  Space space = Space::global;
  const Type* type = nullptr;
  /// Of `.v2` or `.v4`.
  uint32_t vectorLength = 1;
  bool isArray = false;
  bool isExtern = false;
  uint64_t size = 0;
  uint32_t alignment = 1;
  /// `%r<3>` declares `%r0` to `%r2`.
  std::optional<uint64_t> registerCount = {};
  /// Its initial value is zeros but for these.
  std::vector<Content> content = {};
  std::vector<Relocation> relocations = {};
};

struct Label {
  std::string_view name;
  uint32_t line;
};

/// A name for the labels that `brx` chooses from.
struct BranchTargets {
  std::string_view name;
  std::vector<std::string_view> labels;
};

struct Statement;

struct Block {
  std::vector<Statement> statements;
};

struct Statement {
  std::variant<Instruction, Variable, Label, BranchTargets, Block> value;
};

struct Function {
  std::string_view name = {};
  uint32_t line = 0;
  bool isKernel = false;
  std::vector<Variable> results = {};
  std::vector<Variable> parameters = {};
  /// From `.reqntid`.
  std::optional<std::array<uint32_t, 3>> groupSize = {};
  /// The product of `.maxntid`.
  std::optional<uint64_t> mostItems = {};
  /// None in a declaration.
  std::optional<Block> body = {};
};

struct Module {
  /// Such as `sm_90`.
  std::string_view chip = {};
  std::vector<Variable> variables = {};
  std::vector<Function> functions = {};
  /// From a second name of a function to its first.
  std::map<std::string_view, std::string_view> aliases = {};
  /// By their numbers in `.loc`.
  std::map<uint32_t, std::string> files = {};
};

/// Code may read the last bytes of a parameter as part of a wider word.
inline constexpr uint64_t kParameterPadding = 16;

inline constexpr uint64_t kMostModuleBytes = uint64_t{256} << 20;
/// Of one variable, and of all of a module's together.
inline constexpr uint64_t kMostVariableBytes = uint64_t{1} << 32;
inline constexpr uint32_t kMostNesting = 256;

/// These three throw a `Failure` that gives the line, for text that is malformed or past those limits.
Module parseModule(std::string_view text);
/// The part of a module that follows its header, as global assembly has it.
Module parseDeclarations(std::string_view text);
/// The statements of inline assembly.
Block parseStatements(std::string_view text);

/// Throws a `Failure` about this line of the PTX.
[[noreturn]] void failOnLine(uint32_t line, std::string_view message);

}  // namespace kzig::sim::ptx
