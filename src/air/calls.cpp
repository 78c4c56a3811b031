#include "air/calls.h"

#include <algorithm>
#include <unordered_map>

namespace kzig::air {
namespace {

class CycleSearch {
 public:
  explicit CycleSearch(const Program& program) : program_(program) {}

  bool findsOneFrom(const Code* code) {
    if (code == nullptr) return false;
    const auto [visit, isNew] = isOnPath_.try_emplace(code, true);
    if (!isNew) return visit->second;
    if (findsOneIn(code->body)) return true;
    isOnPath_[code] = false;
    return false;
  }

 private:
  bool findsOneIn(const Body& body) {
    return std::ranges::any_of(body.insts, [&](const Inst* inst) {
      if (inst->op != Op::call) {
        return std::ranges::any_of(inst->bodies, [&](const Body& inner) { return findsOneIn(inner); });
      }
      const Function* callee = knownCallee(inst->operands[0]);
      return callee == nullptr || findsOneFrom(program_.codeOf(definitionOf(*callee)));
    });
  }

  /// An extern function may be one that the program exports.
  const Function& definitionOf(const Function& function) const {
    if (!function.isExtern()) return function;
    const auto found = std::ranges::find_if(program_.exports, [&](const Export& entry) {
      return entry.function != nullptr && entry.link.name == function.external.name;
    });
    return found == program_.exports.end() ? function : *found->function;
  }

  const Program& program_;
  std::unordered_map<const Code*, bool> isOnPath_;
};

}  // namespace

const Function* knownCallee(Ref callee) {
  const Value value = callee.value();
  if (!value) return nullptr;
  if (value.kind() == ValueKind::function) return &value.function();
  const bool isFunctionAddress = value.kind() == ValueKind::pointer && value.address().offset == 0;
  return isFunctionAddress ? value.address().function : nullptr;
}

bool mayRecur(const Program& program) {
  CycleSearch search(program);
  return std::ranges::any_of(program.code, [&](const auto& code) { return search.findsOneFrom(code.get()); });
}

}  // namespace kzig::air
