#include "sim/gcn/machine_code.h"

#include <llvm-c/Target.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "codegen/llvm/module.h"
#include "sim/gcn/registers.h"

namespace kzig::sim::gcn {
namespace {

const llvm::Target& amdTarget(const llvm::Triple& triple) {
  codegen::initializeLlvmTarget(Arch::amdgcn);
  static std::once_flag registered;
  std::call_once(registered, LLVMInitializeAMDGPUDisassembler);
  std::string error;
  return *llvm::TargetRegistry::lookupTarget(triple, error);
}

/// LLVM's disassembler crashes if a literal lies beyond the bytes that it is given, or beyond the longest
/// instruction of the chip. So it is always given this many, and told that any instruction may take them.
constexpr size_t kWindowBytes = 32;

struct UnlimitedSyntax final : llvm::MCAsmInfo {
  UnlimitedSyntax() { MaxInstLength = kWindowBytes; }
};

/// LLVM decodes the reserved values of SDWA's fields, and then crashes as it prints them.
bool hasReservedSelection(std::string_view sdwa) {
  constexpr uint64_t kComparison = 0x3e;
  uint64_t bits = 0;
  std::memcpy(&bits, sdwa.data(), std::min(sdwa.size(), sizeof bits));
  const auto isAllOnes = [&](uint32_t first, uint32_t count) { return bitsAt(~bits, first, count) == 0; };
  const bool selectsDestination = bitsAt(bits, 25, 7) != kComparison;
  // `src0_sel` and `src1_sel`; `dst_sel` and `dst_unused`.
  return isAllOnes(48, 3) || isAllOnes(56, 3) ||
         (selectsDestination && (isAllOnes(40, 3) || isAllOnes(43, 2)));
}

/// Keeps the bytes of the instructions that a parser gives it.
class Encoder final : public llvm::MCStreamer {
 public:
  Encoder(llvm::MCContext& context, const llvm::MCCodeEmitter& emitter)
      : MCStreamer(context), emitter_(emitter) {}

  llvm::SmallString<64> code;
  bool hasOtherContent = false;

  void emitInstruction(const llvm::MCInst& instruction, const llvm::MCSubtargetInfo& chip) override {
    llvm::SmallVector<llvm::MCFixup> fixups;
    emitter_.encodeInstruction(instruction, code, fixups, chip);
    if (!fixups.empty()) hasOtherContent = true;
  }
  void emitBytes(llvm::StringRef /*bytes*/) override { hasOtherContent = true; }
  bool emitSymbolAttribute(llvm::MCSymbol* /*symbol*/, llvm::MCSymbolAttr /*attribute*/) override {
    return false;
  }
  void emitCommonSymbol(llvm::MCSymbol* /*symbol*/, uint64_t /*size*/, llvm::Align /*alignment*/) override {
    hasOtherContent = true;
  }

 private:
  const llvm::MCCodeEmitter& emitter_;
};

}  // namespace

struct MachineCode::Parts {
  Parts(std::string_view name, uint32_t waveSize)
      : chip(target.createMCSubtargetInfo(triple, name,
                                          waveSize == 32 ? "+wavefrontsize32" : "+wavefrontsize64")) {}

  template <typename T>
  using Owned = std::unique_ptr<T>;

  llvm::Triple triple{"amdgcn-amd-amdhsa"};
  const llvm::Target& target = amdTarget(triple);
  llvm::MCTargetOptions options;
  Owned<llvm::MCSubtargetInfo> chip;
  Owned<llvm::MCRegisterInfo> registers{target.createMCRegInfo(triple)};
  Owned<llvm::MCInstrInfo> instructions{target.createMCInstrInfo()};
  Owned<llvm::MCAsmInfo> syntax{target.createMCAsmInfo(*registers, triple, options)};
  UnlimitedSyntax unlimited;
  llvm::MCContext context{triple, &unlimited, registers.get(), chip.get()};
  Owned<llvm::MCDisassembler> disassembler{target.createMCDisassembler(*chip, context)};
  Owned<llvm::MCInstPrinter> printer{
      target.createMCInstPrinter(triple, 0, *syntax, *instructions, *registers)};
};

MachineCode::MachineCode(std::string_view chip, uint32_t waveSize)
    : parts_(std::make_unique<Parts>(chip, waveSize)) {}

MachineCode::~MachineCode() = default;

std::optional<MachineCode::Line> MachineCode::disassemble(std::string_view code) const {
  std::array<uint8_t, kWindowBytes> window = {};
  std::ranges::copy(code.substr(0, window.size()), window.begin());
  llvm::MCInst instruction;
  uint64_t size = 0;
  std::string complaints;
  llvm::raw_string_ostream comments(complaints);
  const auto status = parts_->disassembler->getInstruction(instruction, size, window, 0, comments);
  const size_t longest = std::min<size_t>(code.size(), parts_->syntax->getMaxInstLength(parts_->chip.get()));
  if (status != llvm::MCDisassembler::Success || size > longest) return std::nullopt;
  const bool isSdwa = parts_->instructions->getName(instruction.getOpcode()).contains("_sdwa");
  if (isSdwa && hasReservedSelection(code)) return std::nullopt;
  std::string text;
  llvm::raw_string_ostream stream(text);
  parts_->printer->printInst(&instruction, 0, "", *parts_->chip, stream);
  // An operand that the instruction cannot have is printed as a comment.
  if (text.find("/*") != std::string::npos) return std::nullopt;
  return Line{llvm::StringRef(text).trim().str(), code.substr(0, size)};
}

std::optional<std::string> MachineCode::assemble(std::string_view source) const {
  const Parts& parts = *parts_;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(source), {});
  sources.setDiagHandler([](const llvm::SMDiagnostic& /*diagnostic*/, void* /*context*/) {});
  llvm::MCContext context(parts.triple, parts.syntax.get(), parts.registers.get(), parts.chip.get(),
                          &sources);
  context.setDiagnosticHandler([](const auto&... /*diagnostic*/) {});
  const std::unique_ptr<llvm::MCObjectFileInfo> sections(parts.target.createMCObjectFileInfo(context, false));
  context.setObjectFileInfo(sections.get());
  const std::unique_ptr<llvm::MCCodeEmitter> emitter(
      parts.target.createMCCodeEmitter(*parts.instructions, context));
  Encoder encoder(context, *emitter);
  // The encoder owns it. AMD's parser counts on there being one.
  parts.target.createNullTargetStreamer(encoder);
  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context, encoder, *parts.syntax));
  const std::unique_ptr<llvm::MCTargetAsmParser> targetParser(
      parts.target.createMCAsmParser(*parts.chip, *parser, *parts.instructions, parts.options));
  parser->setTargetParser(*targetParser);
  if (parser->Run(false, true) || encoder.hasOtherContent) return std::nullopt;
  return encoder.code.str().str();
}

}  // namespace kzig::sim::gcn
