// AMD's inline assembly. Its operands are given registers, and its text goes through LLVM's assembler to
// become the emulator's instructions. Those that need memory or a program counter are refused.

#include <algorithm>

#include "sim/gcn/machine_code.h"
#include "sim/gcn/table.h"
#include "sim/ir/amdgcn_snippet.h"
#include "sim/ir/assembly_text.h"
#include "sim/ir/passes.h"
#include "support/format.h"
#include "support/rounding.h"

namespace kzig::sim {
namespace {

using Reach = gcn::Instruction::Reach;

/// Where the operands of one block are.
class Operands {
 public:
  Operands(Rewriter& rewriter, gcn::Isa isa) : rewriter_(rewriter), isa_(isa) {
    IrValue call = rewriter.position();
    const std::vector<std::string_view> constraints = operandConstraintsOf(call);
    const std::vector<IrValue> arguments = argumentsOf(call);
    const size_t outputCount = constraints.size() - arguments.size();
    for (size_t index = 0; index < outputCount; ++index) {
      IrType type = outputCount == 1 ? LLVMTypeOf(call) : LLVMStructGetTypeAtIndex(LLVMTypeOf(call), index);
      outputs.push_back({place(constraints[index], type), type});
    }
    for (size_t index = 0; index < arguments.size(); ++index)
      addInput(constraints[outputCount + index], arguments[index]);
  }

  /// With `namesHalves`, a value of 16 bits in a vector register is written as the low half of that.
  std::string fill(std::string_view text, bool namesHalves) const {
    std::vector<std::string_view> names;
    for (const Name& name : names_)
      names.emplace_back(namesHalves && !name.half.empty() ? name.half : name.whole);
    return fillTemplate(text, names, 0);
  }

  std::vector<SnippetInput> inputs;
  std::vector<SnippetOutput> outputs;

 private:
  struct Name {
    std::string whole;
    std::string half = {};
  };

  struct RegisterFile {
    char letter;
    /// Text that names registers itself is likely to take the first ones.
    uint32_t next;
    uint32_t end;
  };

  [[noreturn]] void refuse(std::string_view constraint) const {
    rewriter_.refuse(
        fmt::format("assembly with the constraint '{}' for this operand; '--device emu' can", constraint));
  }

  void addInput(std::string_view constraint, IrValue value) {
    if (const std::optional<size_t> tied = numberIn(constraint)) {
      names_.push_back(Name(names_.at(*tied)));
      inputs.push_back({outputs.at(*tied).registers, value});
    } else if (constraint.find_first_of("vsra{") != std::string_view::npos) {
      inputs.push_back({place(constraint, LLVMTypeOf(value)), value});
    } else if (LLVMIsAConstantInt(value) != nullptr) {
      names_.push_back({std::to_string(LLVMConstIntGetSExtValue(value))});
    } else if (LLVMIsAConstantFP(value) != nullptr) {
      names_.push_back({std::to_string(LLVMConstIntGetZExtValue(rewriter_.toWord(value)))});
    } else {
      refuse(constraint);
    }
  }

  /// A constraint is a register in braces, or has the letter of a kind of register.
  std::string registersFor(std::string_view constraint, uint32_t count) {
    if (const size_t brace = constraint.find('{'); brace != std::string_view::npos)
      return std::string(constraint.substr(brace + 1, constraint.find('}') - brace - 1));
    const auto file = std::ranges::find_if(files_, [&](const RegisterFile& each) {
      return constraint.find(each.letter) != std::string_view::npos;
    });
    // `r` is a scalar register too.
    RegisterFile& chosen = file != files_.end() ? *file : files_.back();
    const uint32_t first = roundUp(chosen.next, std::min(std::bit_ceil(count), 4U));
    chosen.next = first + count;
    if (chosen.next > chosen.end) refuse(constraint);
    if (count == 1) return fmt::format("{}{}", chosen.letter, first);
    return fmt::format("{}[{}:{}]", chosen.letter, first, first + count - 1);
  }

  gcn::Operand place(std::string_view constraint, IrType type) {
    const uint64_t bits = LLVMSizeOfTypeInBits(rewriter_.gpuLayout, type);
    // A flag would be a mask of lanes, and `*` is for memory.
    if (bits == 1 || constraint.find('*') != std::string_view::npos) refuse(constraint);
    const uint32_t count = registerCountOf(rewriter_, type);
    const std::string name = registersFor(constraint, count);
    const std::optional<gcn::Operand> named = gcn::parseOperand(name);
    if (!named || !named->isRegister()) refuse(constraint);
    // The first of several stands for them all.
    const gcn::Operand registers = named->part(0, count);
    if (registers.index + count > (registers.isVector() ? gcn::kVectorRegisters : gcn::kScalarRegisters))
      refuse(constraint);
    names_.push_back({name, bits <= 16 && name.starts_with('v') && isa_.generation >= 11 ? name + ".l" : ""});
    return registers;
  }

  Rewriter& rewriter_;
  gcn::Isa isa_;
  std::vector<Name> names_;
  std::array<RegisterFile, 3> files_ = {{{'v', 64, 256}, {'a', 64, 256}, {'s', 32, 100}}};
};

class Expansion {
 public:
  explicit Expansion(Rewriter& rewriter)
      : rewriter_(rewriter),
        isa_{rewriter.target.generation(), rewriter.target.waveSize()},
        machineCode_(rewriter.target.llvmCpu(), isa_.waveSize) {}

  /// Replaces the call that the rewriter has moved to.
  void expand() {
    const Operands operands(rewriter_, isa_);
    const auto block = std::make_shared<Block>(decode(assemble(operands)));
    Snippet snippet = {.run = [block](gcn::Wave& wave) {
      for (const gcn::InstructionPointer& instruction : *block) instruction->run(wave);
    }};
    for (const gcn::InstructionPointer& instruction : *block) {
      if (instruction->reach == Reach::wave) snippet.lanes = Snippet::Lanes::present;
      std::ranges::copy(instruction->uses(), std::back_inserter(snippet.registers));
    }
    // The block touches no memory, so it cannot tell whether it waits before it computes.
    codegen::Builder& ir = rewriter_.ir;
    for (const gcn::InstructionPointer& instruction : *block) {
      if (instruction->reach == Reach::barrier) ir.intrinsic("llvm.amdgcn.s.barrier", {}, {});
      if (instruction->reach == Reach::sleep) ir.intrinsic("llvm.amdgcn.s.sleep", {}, {ir.i32(1)});
    }
    if (operands.outputs.empty()) return rewriter_.replaceWith(nullptr);
    rewriter_.replaceWith(
        ir.tuple(callSnippet(rewriter_, std::move(snippet), operands.inputs, operands.outputs)));
  }

 private:
  using Block = std::vector<gcn::InstructionPointer>;

  std::string assemble(const Operands& operands) const {
    for (const bool namesHalves : {true, false}) {
      const std::string text = operands.fill(assemblyTemplateOf(rewriter_.position()), namesHalves);
      if (std::optional<std::string> code = machineCode_.assemble(text)) return *code;
    }
    rewriter_.refuse(
        fmt::format("assembly that is not plain instructions of {}; '--device emu' runs or explains it",
                    rewriter_.target.chip));
  }

  Block decode(std::string_view code) const {
    Block block;
    while (!code.empty()) {
      const std::optional<gcn::MachineCode::Line> line = machineCode_.disassemble(code);
      gcn::InstructionPointer instruction = line ? gcn::decode(line->text, line->bytes, isa_) : nullptr;
      const std::string mnemonic = line ? line->text.substr(0, line->text.find(' ')) : "";
      if (instruction == nullptr)
        rewriter_.refuse(fmt::format("the instruction '{}', nor can '--device emu'", mnemonic));
      if (instruction->reach == Reach::machine)
        rewriter_.refuse(fmt::format("'{}' in inline assembly; '--device emu' can", mnemonic));
      code.remove_prefix(instruction->size);
      block.push_back(std::move(instruction));
    }
    return block;
  }

  Rewriter& rewriter_;
  gcn::Isa isa_;
  gcn::MachineCode machineCode_;
};

}  // namespace

void expandAmdAssembly(Rewriter& rewriter) {
  if (rewriter.target.arch != Arch::amdgcn) return;
  std::optional<Expansion> expansion;
  for (IrValue call : rewriter.instructions()) {
    if (LLVMIsACallInst(call) == nullptr || LLVMIsAInlineAsm(LLVMGetCalledValue(call)) == nullptr) continue;
    // With no text and no result, it only holds back the optimiser. `refuseForeignCode` drops it.
    if (assemblyTemplateOf(call).empty() && LLVMGetFirstUse(call) == nullptr) continue;
    if (!expansion) expansion.emplace(rewriter);
    rewriter.moveTo(call);
    expansion->expand();
  }
}

}  // namespace kzig::sim
