#include "cli/test_batches.h"

#include <unordered_set>

namespace kzig::cli {
namespace {

/// Of AIR.
constexpr uint64_t kMostInstructions = 10'000;

/// Counts the instructions of functions, and of all that they call directly. Each counts once.
class Weight {
 public:
  explicit Weight(const air::Program& program) : program_(program) {}

  uint64_t total() const { return total_; }

  void add(const Function& function) {
    const air::Code* code = program_.codeOf(function);
    if (code != nullptr && seen_.insert(code).second) add(code->body);
  }

 private:
  void add(const air::Body& body) {
    total_ += body.insts.size();
    for (const air::Inst* inst : body.insts) {
      const Value callee = inst->op == air::Op::call ? inst->operands[0].value() : Value();
      if (callee && callee.kind() == ValueKind::function) add(callee.function());
      for (const air::Body& inner : inst->bodies) add(inner);
    }
  }

  const air::Program& program_;
  std::unordered_set<const air::Code*> seen_;
  uint64_t total_ = 0;
};

}  // namespace

uint32_t spirvBatchSize(const air::Program& program, std::span<const sema::Test> tests) {
  Weight weight(program);
  uint32_t size = 0;
  for (const sema::Test& test : tests) {
    weight.add(*test.function);
    if (size > 0 && weight.total() > kMostInstructions) break;
    ++size;
  }
  return size;
}

}  // namespace kzig::cli
