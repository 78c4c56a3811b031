#include "codegen/dxil/bitcode.h"

#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamWriter.h>

#include <algorithm>

#include "support/bug.h"

namespace kzig::codegen::dxil {
namespace {

using namespace llvm::bitc;

constexpr std::string_view kMagic = "BC\xc0\xde";
/// In this version operands are relative, and names are in a table of symbols.
constexpr uint64_t kModuleVersion = 1;
constexpr unsigned kAbbreviationBits = 3;
constexpr uint64_t kExternalLinkage = 0;
constexpr uint64_t kInternalLinkage = 3;
/// In the place of a parameter's number, for the attributes of the function itself.
constexpr uint64_t kWholeFunction = UINT32_MAX;
/// The first kind of metadata that Microsoft's compiler does not define in advance.
constexpr uint64_t kPreciseKind = 16;

using Operands = std::vector<uint64_t>;

Operands withText(Operands operands, std::string_view text) {
  for (const unsigned char byte : text) operands.push_back(byte);
  return operands;
}

class BitcodeWriter {
 public:
  BitcodeWriter(const Module& module, llvm::SmallVectorImpl<char>& bytes) : module_(module), stream_(bytes) {
    for (const Function& function : module.functions) {
      if (!function.attributes.empty() && std::ranges::count(attributeSets_, function.attributes) == 0)
        attributeSets_.push_back(function.attributes);
    }
  }

  void write() {
    for (const unsigned char byte : kMagic) stream_.Emit(byte, 8);
    block(MODULE_BLOCK_ID, [&] {
      record(MODULE_CODE_VERSION, {kModuleVersion});
      block(PARAMATTR_GROUP_BLOCK_ID, [&] { writeAttributeGroups(); });
      block(PARAMATTR_BLOCK_ID, [&] { writeAttributeLists(); });
      block(TYPE_BLOCK_ID_NEW, [&] { writeTypes(); });
      record(MODULE_CODE_TRIPLE, withText({}, kTriple));
      record(MODULE_CODE_DATALAYOUT, withText({}, kDataLayout));
      for (const Variable& variable : module_.variables) writeVariable(variable);
      for (const Function& function : module_.functions) writeFunction(function);
      block(CONSTANTS_BLOCK_ID, [&] { writeConstants(); });
      block(METADATA_BLOCK_ID, [&] { writeMetadata(); });
      block(METADATA_BLOCK_ID, [&] { record(METADATA_KIND, withText({kPreciseKind}, "dx.precise")); });
      block(VALUE_SYMTAB_BLOCK_ID, [&] { writeNames(); });
      block(FUNCTION_BLOCK_ID, [&] { writeBody(); });
    });
  }

 private:
  template <typename WriteContent>
  void block(unsigned id, WriteContent writeContent) {
    stream_.EnterSubblock(id, kAbbreviationBits);
    writeContent();
    stream_.ExitBlock();
  }

  void record(unsigned code, const Operands& operands) { stream_.EmitRecord(code, operands); }

  void recordOfFields(unsigned code, const std::vector<Field>& fields) {
    Operands operands;
    operands.reserve(fields.size());
    for (const Field& field : fields) operands.push_back(encode(field));
    record(code, operands);
  }

  uint64_t firstNumber(Value::Kind kind) const {
    uint64_t number = 0;
    if (kind > Value::Kind::variable) number += module_.variables.size();
    if (kind > Value::Kind::function) number += module_.functions.size();
    if (kind > Value::Kind::constant) number += module_.constants.size();
    return number;
  }

  uint64_t numberOf(Value value) const { return firstNumber(value.kind) + value.index; }

  uint64_t encode(const Field& field) const {
    if (field.form == Field::Form::literal) return field.literal;
    if (field.form == Field::Form::absolute) return numberOf(field.value);
    const auto distance =
        static_cast<int64_t>(firstNumber(Value::Kind::result) + results_ - numberOf(field.value));
    if (field.form == Field::Form::signed_relative) return encodeSigned(distance);
    invariant(distance > 0, "a value is used before it is defined");
    return distance;
  }

  /// Each set of attributes is one group, and one list of that group alone. Both count from 1.
  void writeAttributeGroups() {
    uint64_t group = 0;
    for (const Operands& attributes : attributeSets_) {
      Operands operands = {++group, kWholeFunction};
      operands.insert(operands.end(), attributes.begin(), attributes.end());
      record(PARAMATTR_GRP_CODE_ENTRY, operands);
    }
  }

  void writeAttributeLists() {
    for (uint64_t group = 1; group <= attributeSets_.size(); ++group) record(PARAMATTR_CODE_ENTRY, {group});
  }

  void writeTypes() {
    record(TYPE_CODE_NUMENTRY, {module_.types.entries().size()});
    for (const auto& [type, name] : module_.types.entries()) {
      if (!name.empty()) record(TYPE_CODE_STRUCT_NAME, withText({}, name));
      record(type.code, type.operands);
    }
  }

  void writeVariable(const Variable& variable) {
    constexpr uint64_t kIsConstant = 1;
    constexpr uint64_t kStatesValueType = 2;
    constexpr uint64_t kNoSection = 0;
    const uint64_t flags =
        (variable.content ? kIsConstant : 0) | kStatesValueType | static_cast<uint64_t>(variable.space) << 2U;
    record(MODULE_CODE_GLOBALVAR,
           {variable.type.index, flags, variable.content ? numberOf(*variable.content) + 1 : 0,
            variable.content ? kInternalLinkage : kExternalLinkage, encodeAlignment(variable.alignment),
            kNoSection});
  }

  void writeFunction(const Function& function) {
    constexpr uint64_t kCConvention = 0;
    constexpr size_t kOperandCount = 15;
    const bool isDeclaration = &function != &module_.functions.front();
    const auto set = std::ranges::find(attributeSets_, function.attributes);
    const uint64_t attributes = set != attributeSets_.end() ? set - attributeSets_.begin() + 1 : 0;
    Operands operands = {function.type.index, kCConvention, isDeclaration, kExternalLinkage, attributes};
    // It has no alignment, section, visibility and so on.
    operands.resize(kOperandCount);
    record(MODULE_CODE_FUNCTION, operands);
  }

  void writeConstants() {
    std::optional<Type> current;
    for (const auto& [type, constant] : module_.constants) {
      if (std::exchange(current, type) != type) record(CST_CODE_SETTYPE, {type.index});
      Operands operands = constant.operands;
      if (constant.code == CST_CODE_AGGREGATE) {
        for (uint64_t& member : operands) member += firstNumber(Value::Kind::constant);
      }
      record(constant.code, operands);
    }
  }

  void writeMetadata() {
    for (const auto& [code, fields] : module_.metadata) recordOfFields(code, fields);
    for (const auto& [name, node] : module_.namedMetadata) {
      record(METADATA_NAME, withText({}, name));
      record(METADATA_NAMED_NODE, {node.number - 1});
    }
  }

  void writeNames() {
    uint64_t number = 0;
    for (const Variable& variable : module_.variables)
      record(VST_CODE_ENTRY, withText({number++}, variable.name));
    for (const Function& function : module_.functions)
      record(VST_CODE_ENTRY, withText({number++}, function.name));
  }

  void writeBody() {
    record(FUNC_CODE_DECLAREBLOCKS, {module_.blockCount});
    std::vector<Operands> attachments;
    uint64_t position = 0;
    for (const Instruction& instruction : module_.instructions) {
      recordOfFields(instruction.code, instruction.fields);
      if (instruction.hasResult) ++results_;
      if (instruction.precise.number != 0)
        attachments.push_back({position, kPreciseKind, instruction.precise.number - 1});
      ++position;
    }
    if (attachments.empty()) return;
    block(METADATA_ATTACHMENT_ID, [&] {
      for (const Operands& attachment : attachments) record(METADATA_ATTACHMENT, attachment);
    });
  }

  const Module& module_;
  llvm::BitstreamWriter stream_;
  std::vector<Operands> attributeSets_;
  /// How many the instructions have given so far.
  uint64_t results_ = 0;
};

}  // namespace

std::string bitcodeOf(const Module& module) {
  llvm::SmallVector<char, 0> bytes;
  BitcodeWriter(module, bytes).write();
  return {bytes.begin(), bytes.end()};
}

}  // namespace kzig::codegen::dxil
