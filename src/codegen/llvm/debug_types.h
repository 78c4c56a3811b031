#pragma once

#include <llvm-c/DebugInfo.h>

#include <string_view>
#include <unordered_map>
#include <vector>

#include "pool/pool.h"

namespace kzig::codegen {

/// Zig's types as debuggers see them. Whatever has parts is a C struct with members at the pool's offsets.
class DebugTypes {
 public:
  DebugTypes(Pool& pool, LLVMDIBuilderRef builder) : pool_(pool), builder_(builder) {}

  /// Null, which is `void`, for a type with no run-time bits.
  LLVMMetadataRef ofValue(Type type);

  /// Gives the structs their members. Until then they have none, so that types can refer to each other.
  void finish();

 private:
  LLVMMetadataRef describe(Type type);
  LLVMMetadataRef basic(Type type, LLVMDWARFTypeEncoding encoding);
  LLVMMetadataRef pointer(Type type);
  LLVMMetadataRef array(Type type);
  LLVMMetadataRef enumerator(std::string_view name, const BigInt& value, Type integer);
  LLVMMetadataRef enumeration(Type type);
  LLVMMetadataRef emptyStruct(Type type);
  std::vector<LLVMMetadataRef> membersOf(Type type, LLVMMetadataRef owner);
  LLVMMetadataRef bitField(const Field& field, LLVMMetadataRef owner);

  Pool& pool_;
  LLVMDIBuilderRef builder_;
  std::unordered_map<Value, LLVMMetadataRef, Value::Hash> described_;
  std::vector<Type> unfinished_;
};

}  // namespace kzig::codegen
