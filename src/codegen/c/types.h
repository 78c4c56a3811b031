#pragma once

/// The C type of each Zig type, with exactly the pool's layout.
///
/// Every address is a `ptr`, so no C type refers to another except by holding it. An enum, error or packed
/// value is its integer. Types with no name in Zig share a definition where their members are the same.

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>

#include "air/program.h"
#include "pool/pool.h"

namespace kzig::codegen::c {

/// The widest integer that C has. Wider ones are structs of limbs.
constexpr uint32_t kNativeBits = 128;

/// The integer type that a bool, enum, error, optional error or packed value is; none for any other type.
Type integerOf(Type type);

/// Whether C holds it as a number or a pointer, or it is a wide integer.
bool isScalar(Type type);

/// Whether an optional is stored as its payload alone.
bool isTransparent(Type type);

/// Whether a vector's lanes fill their types and form an array, `lane`. Otherwise they are packed in `bits`.
bool hasWholeLanes(Type vector);

/// What selects `Type::part(index)` of a value, such as `.len`. A vector must have whole lanes.
std::string memberOf(Type whole, uint64_t index);

class Types {
 public:
  Types(const air::Program& program, Pool& pool) : program_(program), pool_(pool) {}

  /// `type` has run-time bits, or is an integer.
  const std::string& name(Type type);

  /// Such as `u32 declarator(ptr a, u8 b)`. `parameterNames` is empty, or has a name for each parameter.
  std::string prototype(const Signature& signature, std::string_view declarator,
                        std::span<const std::string> parameterNames = {});

  /// Whether the caller's error return trace is a last parameter, which is named `trace`.
  bool takesErrorTrace(const Signature& signature) const {
    return program_.errorTracePointer && signature.convention.isInternal();
  }

  /// Of all types named so far, each after those that it holds.
  const std::string& definitions() const { return definitions_; }

 private:
  struct Member;

  std::string makeName(Type type);
  std::string integerName(Type type);
  std::string floatName(Type type) const;
  Member member(Type whole, uint64_t index);
  Member lanes(Type vector);
  Member overlay(Type type);
  std::vector<Member> members(Type type);
  std::string stemOf(Type type);
  std::string define(Type type);

  const air::Program& program_;
  Pool& pool_;
  std::unordered_map<Value, std::string, Value::Hash> names_;
  /// By the text of their definitions.
  std::unordered_map<std::string, std::string> shared_;
  std::string definitions_;
};

}  // namespace kzig::codegen::c
