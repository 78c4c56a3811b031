#pragma once

/// The types of LLVM 3.7, whose pointers say what they point to.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace kzig::codegen::dxil {

/// A position in the table of types.
struct Type {
  uint32_t index = 0;

  bool operator==(const Type&) const = default;
};

/// The unit of LLVM's bitcode. `llvm/Bitcode/LLVMBitCodes.h` has the codes.
struct Record {
  unsigned code = 0;
  std::vector<uint64_t> operands = {};

  auto operator<=>(const Record&) const = default;
};

enum class AddressSpace : uint8_t { item = 0, group = 3 };

/// Has each type once, after those that it is made of.
class Types {
 public:
  struct Entry {
    Record record;
    /// Empty for all but named structs.
    std::string name = {};

    auto operator<=>(const Entry&) const = default;
  };

  Types();

  Type pointer(Type pointee, AddressSpace space = AddressSpace::item);
  Type array(Type element, uint64_t length);
  Type vector(Type element, uint64_t length);
  Type function(Type result, const std::vector<Type>& parameters);
  Type tuple(const std::vector<Type>& members);
  Type structure(std::string name, const std::vector<Type>& members);

  const std::vector<Entry>& entries() const { return entries_; }

  Type none;
  Type i1;
  Type i8;
  Type i32;
  Type i64;
  Type f32;
  Type f64;

 private:
  Type intern(Entry entry);

  std::vector<Entry> entries_;
  std::map<Entry, Type> known_;
};

}  // namespace kzig::codegen::dxil
