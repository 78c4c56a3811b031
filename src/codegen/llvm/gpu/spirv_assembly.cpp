/// Inline SPIR-V assembly, as far as `std.spirv` needs it for compute kernels. Each line is
/// `[%result =] OpName operands`, and an operand is a number, or an input named as `%name` or `$name`.

#include <algorithm>
#include <charconv>
#include <vector>

#include "codegen/legalize/legal.h"
#include "codegen/llvm/gpu/spirv.h"
#include "codegen/llvm/instructions.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

struct Line {
  std::string_view result;
  std::string_view opcode;
  std::vector<std::string_view> operands;
};

/// Removes the text up to the first of `separators`, and that one too.
std::string_view takeUntil(std::string_view& text, std::string_view separators) {
  const std::string_view taken = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::vector<Line> parse(std::string_view source) {
  std::vector<Line> lines;
  while (!source.empty()) {
    std::string_view commented = takeUntil(source, "\n");
    std::string_view text = takeUntil(commented, ";");
    Line line;
    while (!text.empty()) {
      const std::string_view word = takeUntil(text, " \t\r=");
      if (word.empty()) continue;
      if (!line.opcode.empty()) {
        line.operands.push_back(word);
      } else {
        (word.starts_with('%') && line.result.empty() ? line.result : line.opcode) = word;
      }
    }
    if (!line.opcode.empty() || !line.result.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

class Assembler {
 public:
  Assembler(Frame& frame, const air::Inst& inst)
      : frame_(frame), ir_(frame.ir), inst_(inst), assembly_(*inst.detail.assembly) {}

  Lowered lower() {
    for (const Line& line : parse(assembly_.source.text())) addLine(line);
    if (!std::ranges::all_of(assembly_.outputs, &air::AssemblyOperand::isResult)) {
      throw Failure("the only output of SPIR-V assembly can be its result");
    }
    if (assembly_.outputs.empty()) return {};
    if (defaultValue_ == nullptr || specId_ == nullptr) {
      throw Failure("the result of SPIR-V assembly must be a specialisation constant with a 'SpecId'");
    }
    return specConstant();
  }

 private:
  void addLine(const Line& line) {
    const std::string_view opcode = line.opcode;
    if (opcode == "OpControlBarrier") {
      expectOperands(line, 3);
      callConvergent(ir_, legalize::calls::kControlBarrier, ir_.voidType(),
                     {word(line.operands[0]), word(line.operands[1]), word(line.operands[2])});
    } else if (opcode == "OpMemoryBarrier") {
      expectOperands(line, 2);
      callConvergent(ir_, legalize::calls::kMemoryBarrier, ir_.voidType(),
                     {word(line.operands[0]), word(line.operands[1])});
    } else if (opcode == "OpSpecConstantTrue" || opcode == "OpSpecConstantFalse") {
      expectOperands(line, 1);
      define(line, ir_.i1(opcode == "OpSpecConstantTrue"));
    } else if (opcode == "OpSpecConstant") {
      expectOperands(line, 2);
      define(line, constant(line.operands[1]));
    } else if (opcode == "OpDecorate" && line.operands.size() == 3 && line.operands[1] == "SpecId") {
      expectResult(line.operands[0]);
      specId_ = word(line.operands[2]);
    } else {
      throw Failure(fmt::format(
          "SPIR-V instruction '{}' is not supported; assembly can make barriers and scalar specialisation "
          "constants",
          opcode));
    }
  }

  static void expectOperands(const Line& line, size_t count) {
    if (line.operands.size() == count) return;
    throw Failure(fmt::format("'{}' takes {} operands, found {}", line.opcode, count, line.operands.size()));
  }

  void expectResult(std::string_view name) const {
    if (!assembly_.outputs.empty() && name == fmt::format("%{}", assembly_.outputs[0].name)) return;
    throw Failure(fmt::format("'{}' is not the result of the assembly", name));
  }

  void define(const Line& line, IrValue value) {
    expectResult(line.result);
    const Type type = inst_.type;
    if (!(type.isBool() || type.isInt() || type.isFloat()) || !type.hasRuntimeBits() || type.bits() > 64) {
      throw Failure(fmt::format("a specialisation constant cannot have type '{}'", type));
    }
    IrType wanted = frame_.unit.shapes.scalarType(type);
    if (LLVMIsAConstantInt(value) != nullptr && type.isInt()) value = ir_.resize(value, wanted);
    if (LLVMTypeOf(value) != wanted) {
      throw Failure(fmt::format("'{}' does not give a value of type '{}'", line.opcode, type));
    }
    defaultValue_ = value;
  }

  /// The host sets whole bytes, so an integer is as wide as it is in memory.
  IrValue specConstant() {
    const Type type = inst_.type;
    IrValue value = defaultValue_;
    if (type.isInt()) value = ir_.resize(value, ir_.intType(8 * type.size()), type.isSigned());
    const std::string name = fmt::format("{}.{}", legalize::calls::kSpecConstant, type);
    value = callPure(ir_, name, LLVMTypeOf(value), {specId_, value});
    return type.isInt() ? ir_.resize(value, LLVMTypeOf(defaultValue_)) : value;
  }

  IrValue constant(std::string_view operand) {
    uint64_t number = 0;
    const char* end = std::to_address(operand.end());
    const auto [stop, error] = std::from_chars(std::to_address(operand.begin()), end, number);
    if (stop == end && error == std::errc()) return ir_.i64(number);

    const bool isName = operand.starts_with('%') || operand.starts_with('$');
    for (size_t index = 0; isName && index < assembly_.inputs.size(); ++index) {
      if (assembly_.inputs[index].name != operand.substr(1)) continue;
      const air::Ref input = inst_.operands.last(assembly_.inputs.size())[index];
      if (!input.value() || input.value().hasUndefined() || !isScalar(input.type())) {
        throw Failure(fmt::format("operand '{}' must be a comptime-known number", operand));
      }
      return scalarOf(frame_, input);
    }
    throw Failure(fmt::format("the assembly has no input named '{}'", operand));
  }

  IrValue word(std::string_view operand) {
    IrValue value = constant(operand);
    if (LLVMIsAConstantInt(value) == nullptr || laneBits(LLVMTypeOf(value)) > 64 ||
        LLVMConstIntGetZExtValue(value) > UINT32_MAX) {
      throw Failure(fmt::format("operand '{}' must be an integer of 32 bits", operand));
    }
    return ir_.resize(value, ir_.intType(32));
  }

  Frame& frame_;
  Builder& ir_;
  const air::Inst& inst_;
  const air::Assembly& assembly_;
  IrValue defaultValue_ = nullptr;
  IrValue specId_ = nullptr;
};

}  // namespace

Lowered lowerSpirvAssembly(Frame& frame, const air::Inst& inst) { return Assembler(frame, inst).lower(); }

}  // namespace kzig::codegen
