#include "abi/parameters.h"

namespace kzig::abi {

std::vector<Slot> slotsOf(const KernelInfo& kernel) {
  std::vector<Slot> slots;
  for (const auto& [name, offset, type] : kernel.parameters) {
    const bool isSlice = type.kind == TypeInfo::Kind::slice;
    slots.push_back({offset, isSlice ? kAddressBytes : type.size, type.pointsToMemory()});
    if (isSlice) slots.push_back({offset + kAddressBytes, kLengthBytes, false});
  }
  return slots;
}

}  // namespace kzig::abi
