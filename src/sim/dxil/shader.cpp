#include "sim/dxil/shader.h"

#include <llvm-c/Analysis.h>

#include <algorithm>
#include <memory>

#include "codegen/ir/cxx_api.h"
#include "codegen/llvm/errors.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/rounding.h"

namespace kzig::sim::dxil {
namespace {

/// LLVM refuses DXIL's own, in which a byte is aligned to 4. The two agree on arrays of wider numbers.
constexpr std::string_view kDataLayout = "e-i64:64";

constexpr uint32_t kMostAlongZ = 64;
constexpr uint64_t kRawBuffer = 11;

// The fields of an entry point's record, and the tags of its properties.
constexpr size_t kFunctionField = 0;
constexpr size_t kResourcesField = 3;
constexpr size_t kPropertiesField = 4;
constexpr uint64_t kFlagsTag = 0;
constexpr uint64_t kGroupSizeTag = 4;

// The fields of a resource's record. The last two are for a buffer, and the size for a constant buffer.
constexpr size_t kIdField = 0;
constexpr size_t kSpaceField = 3;
constexpr size_t kRegisterField = 4;
constexpr size_t kCountField = 5;
constexpr size_t kSizeField = 6;
constexpr size_t kKindField = 6;
constexpr size_t kCoherenceField = 7;

using Message = std::unique_ptr<char, decltype([](char* text) { LLVMDisposeMessage(text); })>;

[[noreturn]] void rejectMetadata() { failAsInvalid("its metadata is malformed"); }

/// A node of metadata. A null one has no fields.
class Record {
 public:
  explicit Record(IrValue node) {
    if (node == nullptr) return;
    if (LLVMIsAMDNode(node) == nullptr) rejectMetadata();
    fields_.resize(LLVMGetMDNodeNumOperands(node));
    LLVMGetMDNodeOperands(node, fields_.data());
  }

  const std::vector<IrValue>& fields() const { return fields_; }

  IrValue at(size_t index) const {
    if (index >= fields_.size()) rejectMetadata();
    return fields_[index];
  }

  uint32_t numberAt(size_t index) const {
    IrValue number = LLVMIsAConstantInt(at(index));
    if (number == nullptr || codegen::laneBits(LLVMTypeOf(number)) > 32) rejectMetadata();
    return LLVMConstIntGetZExtValue(number);
  }

 private:
  std::vector<IrValue> fields_;
};

Record onlyRecordOf(LLVMModuleRef module, const char* name) {
  if (LLVMGetNamedMetadataNumOperands(module, name) != 1) rejectMetadata();
  IrValue node = nullptr;
  LLVMGetNamedMetadataOperands(module, name, &node);
  return Record(node);
}

[[noreturn]] void rejectBitcode(std::string_view reason) {
  failAsInvalid(fmt::format("its bitcode is broken: {}", reason.substr(0, reason.find('\n'))));
}

LLVMModuleRef readModule(LLVMContextRef context, std::string_view bitcode) {
  LLVMModuleRef module = nullptr;
  try {
    codegen::runGuarded(context, {},
                        [&] { module = codegen::parseWithLayout(context, bitcode, kDataLayout); });
  } catch (const Failure& failure) {
    rejectBitcode(failure.what());
  }
  char* text = nullptr;
  const bool isBroken = LLVMVerifyModule(module, LLVMReturnStatusAction, &text) != 0;
  const Message message(text);
  if (isBroken) rejectBitcode(message.get());
  return module;
}

bool asksToKeepSubnormals(IrValue function) {
  constexpr std::string_view kKey = "fp32-denorm-mode";
  LLVMAttributeRef mode =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, kKey.data(), kKey.size());
  if (mode == nullptr) return false;
  unsigned length = 0;
  const char* value = LLVMGetStringAttributeValue(mode, &length);
  return std::string_view(value, length) == "preserve";
}

Resource readResource(const Record& record, ResourceClass resourceClass) {
  Resource resource = {resourceClass, record.numberAt(kIdField), record.numberAt(kRegisterField)};
  const bool isConstants = resourceClass == ResourceClass::constants;
  const bool isBuffer = resourceClass == ResourceClass::writable && record.numberAt(kKindField) == kRawBuffer;
  const bool isInPlace = record.numberAt(kSpaceField) == 0 && record.numberAt(kCountField) == 1 &&
                         isConstants == (resource.binding == 0);
  if ((!isConstants && !isBuffer) || !isInPlace)
    refuse("a shader with other resources than a constant buffer at b0 and raw buffers from u1 on");
  if (isConstants) resource.bytes = roundUp(record.numberAt(kSizeField), kRowBytes);
  if (isBuffer) resource.isCoherent = record.numberAt(kCoherenceField) != 0;
  return resource;
}

}  // namespace

Shader::Shader(std::string_view code)
    : container(code), module(readModule(context.get(), container.bitcode)) {
  const Record model = onlyRecordOf(module, "dx.shaderModel");
  if (model.numberAt(1) != 6 || model.numberAt(2) != container.minorModel)
    failAsInvalid("its container and its metadata name different shader models");
  readEntryPoint();
  const Triple& size = container.groupSize;
  if (std::ranges::max(size) > kMaxGroupItems || size[2] > kMostAlongZ || volume(size) > kMaxGroupItems ||
      volume(size) == 0) {
    failAsInvalid(fmt::format("Direct3D has no groups of {}", tripleText(size)));
  }
}

void Shader::readEntryPoint() {
  const Record record = onlyRecordOf(module, "dx.entryPoints");
  entryPoint = LLVMIsAFunction(record.at(kFunctionField));
  if (entryPoint == nullptr || LLVMIsDeclaration(entryPoint) != 0 || LLVMCountParams(entryPoint) != 0)
    rejectMetadata();
  keepsSubnormals = asksToKeepSubnormals(entryPoint);
  readResources(record.at(kResourcesField));
  readProperties(record.at(kPropertiesField));
}

void Shader::readProperties(IrValue properties) const {
  const Record pairs(properties);
  Triple groupSize = {};
  for (size_t index = 0; index < pairs.fields().size(); index += 2) {
    const uint32_t tag = pairs.numberAt(index);
    if (tag == kFlagsTag) continue;
    if (tag != kGroupSizeTag) refuse(fmt::format("an entry point with the property {}", tag));
    const Record size(pairs.at(index + 1));
    groupSize = {size.numberAt(0), size.numberAt(1), size.numberAt(2)};
  }
  if (groupSize != container.groupSize)
    failAsInvalid("its container and its metadata give different group sizes");
}

void Shader::readResources(IrValue lists) {
  const Record byClass(lists);
  for (size_t number = 0; number < byClass.fields().size(); ++number) {
    const Record list(byClass.at(number));
    for (IrValue node : list.fields())
      resources.push_back(readResource(Record(node), static_cast<ResourceClass>(number)));
  }
}

void failAsInvalid(std::string_view reason) { throw Failure(fmt::format("the DXIL is invalid: {}", reason)); }

void refuse(std::string_view what) { throw Failure(fmt::format("the emulator cannot run {}", what)); }

std::string textOf(IrValue instruction) {
  const Message message(LLVMPrintValueToString(instruction));
  std::string_view text = message.get();
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return std::string(text.substr(0, std::min(text.find('\n'), text.find(", !"))));
}

}  // namespace kzig::sim::dxil
