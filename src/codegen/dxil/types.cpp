#include "codegen/dxil/types.h"

#include <llvm/Bitcode/LLVMBitCodes.h>

namespace kzig::codegen::dxil {
namespace {

using namespace llvm::bitc;

constexpr uint64_t kNotPacked = 0;
constexpr uint64_t kNotVariadic = 0;

Record followedBy(Record record, const std::vector<Type>& types) {
  for (const Type type : types) record.operands.push_back(type.index);
  return record;
}

}  // namespace

Types::Types() {
  const auto scalar = [&](unsigned code) { return intern({Record{code}}); };
  const auto integer = [&](uint64_t bits) { return intern({Record{TYPE_CODE_INTEGER, {bits}}}); };
  none = scalar(TYPE_CODE_VOID);
  i1 = integer(1);
  i8 = integer(8);
  i32 = integer(32);
  i64 = integer(64);
  f32 = scalar(TYPE_CODE_FLOAT);
  f64 = scalar(TYPE_CODE_DOUBLE);
  // Nothing refers to it, but vkd3d looks for it.
  scalar(TYPE_CODE_METADATA);
}

Type Types::pointer(Type pointee, AddressSpace space) {
  return intern({Record{TYPE_CODE_POINTER, {pointee.index, static_cast<uint64_t>(space)}}});
}

Type Types::array(Type element, uint64_t length) {
  return intern({Record{TYPE_CODE_ARRAY, {length, element.index}}});
}

Type Types::vector(Type element, uint64_t length) {
  return intern({Record{TYPE_CODE_VECTOR, {length, element.index}}});
}

Type Types::function(Type result, const std::vector<Type>& parameters) {
  return intern({followedBy({TYPE_CODE_FUNCTION, {kNotVariadic, result.index}}, parameters)});
}

Type Types::tuple(const std::vector<Type>& members) {
  return intern({followedBy({TYPE_CODE_STRUCT_ANON, {kNotPacked}}, members)});
}

Type Types::structure(std::string name, const std::vector<Type>& members) {
  return intern({followedBy({TYPE_CODE_STRUCT_NAMED, {kNotPacked}}, members), std::move(name)});
}

Type Types::intern(Entry entry) {
  const auto [position, isNew] = known_.try_emplace(entry, Type{static_cast<uint32_t>(entries_.size())});
  if (isNew) entries_.push_back(std::move(entry));
  return position->second;
}

}  // namespace kzig::codegen::dxil
