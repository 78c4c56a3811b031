#include "codegen/llvm/sites.h"

#include <algorithm>

namespace kzig::codegen {

IrValue addSite(Unit& unit, syntax::Location location) {
  unit.sites.push_back(location);
  return unit.ir.i32(unit.sites.size() - 1);
}

bool isUsers(const Unit& unit, syntax::Location location) {
  return std::ranges::find(unit.program.userFiles, location.tree) != unit.program.userFiles.end();
}

IrValue userSite(Frame& frame) {
  air::Origin origin = frame.origin;
  while (!isUsers(frame.unit, origin.location) && origin.inlinedBy != nullptr)
    origin = origin.inlinedBy->site;
  if (isUsers(frame.unit, origin.location) || !frame.abi.passesSite)
    return addSite(frame.unit, origin.location);
  return LLVMGetLastParam(frame.symbol);
}

IrValue siteForCall(Frame& frame, const Function* callee) {
  const bool knowsItsOwn = callee != nullptr && isUsers(frame.unit, callee->location);
  return knowsItsOwn ? LLVMGetPoison(frame.ir.intType(32)) : userSite(frame);
}

}  // namespace kzig::codegen
