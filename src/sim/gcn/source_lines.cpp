#include "sim/gcn/source_lines.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

namespace kzig::sim::gcn {

SourcePlace placeOfInstruction(std::string_view codeObject, uint64_t address) {
  const auto object =
      llvm::expectedToOptional(llvm::object::ObjectFile::createELFObjectFile({codeObject, ""}));
  if (!object) return {};
  const std::unique_ptr<llvm::DWARFContext> dwarf =
      llvm::DWARFContext::create(**object, llvm::DWARFContext::ProcessDebugRelocations::Ignore, nullptr, "",
                                 llvm::consumeError, llvm::consumeError);
  const llvm::DIInliningInfo frames = dwarf->getInliningInfoForAddress(
      {address, llvm::object::SectionedAddress::UndefSection},
      llvm::DILineInfoSpecifier(llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath));
  // The outermost frame is the last. One has no line if its code was merged from several.
  std::shared_ptr<const SourcePlace> place;
  for (uint32_t index = frames.getNumberOfFrames(); index-- > 0;) {
    const llvm::DILineInfo& frame = frames.getFrame(index);
    if (frame.Line != 0)
      place = std::make_shared<SourcePlace>(SourcePlace{frame.FileName, frame.Line, frame.Column, place});
  }
  return place != nullptr ? *place : SourcePlace();
}

}  // namespace kzig::sim::gcn
