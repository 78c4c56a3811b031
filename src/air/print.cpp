#include "air/print.h"

#include <unordered_map>
#include <vector>

#include "air/op_info.h"
#include "support/format.h"
#include "support/split_join.h"
#include "support/text.h"

namespace kzig::air {
namespace {

// Each in the order of its enum.
constexpr std::string_view kHints[] = {"", "likely ", "unlikely ", "cold ", "unpredictable "};
constexpr std::string_view kOrders[] = {"unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"};
constexpr std::string_view kAtomicOps[] = {"exchange", "add", "sub", "and", "nand",
                                           "or",       "xor", "max", "min"};
constexpr std::string_view kReductions[] = {"and", "or", "xor", "min", "max", "add", "mul"};
constexpr std::string_view kScopes[] = {"wave", "group", "device", "system"};
constexpr std::string_view kLaneChoices[] = {"index", "xor", "up", "down"};
constexpr std::string_view kCallModes[] = {"", "never_inline", "never_tail", "always_tail"};

template <typename Enum>
std::string spell(std::span<const std::string_view> names, Enum value) {
  return std::string(names[static_cast<size_t>(value)]);
}

std::string atomicText(const Inst& inst) {
  const Atomic& atomic = inst.detail.atomic;
  std::string text = inst.op == Op::atomic_rmw ? spell(kAtomicOps, atomic.op) + " " : "";
  text += spell(kOrders, atomic.order);
  if (inst.op == Op::cmpxchg)
    text += " " + spell(kOrders, atomic.failureOrder) + (atomic.isWeak ? " weak" : "");
  return text + " " + spell(kScopes, atomic.scope);
}

std::string assemblyText(const Assembly& assembly) {
  std::string text = (assembly.isVolatile ? "volatile " : "") + quoteString(assembly.source.text());
  for (const std::span<const AssemblyOperand> operands : {assembly.outputs, assembly.inputs}) {
    for (const AssemblyOperand& operand : operands) {
      text += fmt::format(" [{}] {}", operand.name, quoteString(operand.constraint.text()));
    }
  }
  for (const Name clobber : assembly.clobbers) text += fmt::format(" ~{}", clobber);
  return text;
}

std::string valueText(Value value) {
  if (!value) return "(none)";
  if (value.kind() == ValueKind::function) return std::string(value.function().name.text());
  if (value.type().isVoid() || value.type().isBool()) return toText(value);
  return fmt::format("@as({}, {})", value.type(), toShallowText(value));
}

/// What precedes each body of a `switch_br`; nothing for other instructions.
std::vector<std::string> bodyLabels(const Inst& inst) {
  std::vector<std::string> labels(inst.bodies.size());
  if (inst.op != Op::switch_br || inst.detail.cases == nullptr || labels.empty()) return labels;
  for (const Case& item : inst.detail.cases->items) {
    if (item.body >= labels.size()) continue;
    labels[item.body] += item.first == item.last ? fmt::format("{} ", item.first)
                                                 : fmt::format("{}...{} ", item.first, item.last);
  }
  labels.back() += "else ";
  return labels;
}

class Printer {
 public:
  Printer(const Liveness* liveness, const Inst* pointedAt) : liveness_(liveness), pointedAt_(pointedAt) {}

  std::string printCode(const Code& code) {
    text_ = code.function != nullptr ? fmt::format("fn {}: {} {{\n", code.function->name, code.function->type)
                                     : "{\n";
    printBody(code.body, 1);
    return text_ + "}\n";
  }

 private:
  void indent(size_t depth) { text_.append(2 * depth, ' '); }

  void printBody(const Body& body, size_t depth) {
    for (const Inst* inst : body.insts) printInst(*inst, depth);
  }

  void printInst(const Inst& inst, size_t depth) {
    numbers_.emplace(&inst, numbers_.size());
    const bool hasResult = !inst.type || !(inst.type.isVoid() || inst.isNoreturn());
    const bool isUnused = hasResult && liveness_ != nullptr && liveness_->isUnused(inst);
    indent(depth);
    text_ += fmt::format("{}{} = {}({})", nameOf(&inst), isUnused ? "!" : "", inst.op, argumentsOf(inst));
    if (hasResult) text_ += fmt::format(" : {}", inst.type);
    if (&inst == pointedAt_) text_ += "  <-- here";

    const std::vector<std::string> labels = bodyLabels(inst);
    for (size_t position = 0; position < inst.bodies.size(); ++position) {
      const Body& body = inst.bodies[position];
      text_ +=
          fmt::format(" {}{}{{{}\n", labels[position], spell(kHints, body.hint), deathsOf(inst, position));
      printBody(body, depth + 1);
      indent(depth);
      text_ += '}';
    }
    text_ += '\n';
  }

  std::string nameOf(const Inst* inst) const {
    const auto number = numbers_.find(inst);
    return number != numbers_.end() ? fmt::format("%{}", number->second) : "%?";
  }

  std::string argumentsOf(const Inst& inst) const {
    std::vector<std::string> arguments;
    for (size_t position = 0; position < inst.operands.size(); ++position) {
      const Ref operand = inst.operands[position];
      const bool dies = liveness_ != nullptr && liveness_->operandDies(inst, position);
      arguments.push_back(operand.inst() != nullptr ? nameOf(operand.inst()) + (dies ? "!" : "")
                                                    : valueText(operand.value()));
    }
    if (std::string detail = detailOf(inst); !detail.empty()) {
      const bool leads = infoOf(inst.op).detail == DetailKind::target;
      arguments.insert(leads ? arguments.begin() : arguments.end(), std::move(detail));
    }
    return join(arguments, ", ");
  }

  std::string detailOf(const Inst& inst) const {
    const Detail& detail = inst.detail;
    switch (infoOf(inst.op).detail) {
      case DetailKind::none:
      case DetailKind::cases: break;
      case DetailKind::number: return std::to_string(detail.number);
      case DetailKind::name: return detail.name ? quoteString(detail.name.text()) : "";
      case DetailKind::target: return nameOf(detail.target);
      case DetailKind::atomic: return atomicText(inst);
      case DetailKind::reduction: return spell(kReductions, detail.reduction);
      case DetailKind::lane_choice: return spell(kLaneChoices, detail.laneChoice);
      case DetailKind::call: return spell(kCallModes, detail.call);
      case DetailKind::assembly: return assemblyText(*detail.assembly);
    }
    return "";
  }

  std::string deathsOf(const Inst& inst, size_t position) const {
    std::string text;
    if (liveness_ == nullptr) return text;
    for (const Inst* dead : liveness_->deathsOnEntry(inst, position))
      text += fmt::format(" {}!", nameOf(dead));
    return text;
  }

  const Liveness* liveness_;
  const Inst* pointedAt_;
  std::unordered_map<const Inst*, size_t> numbers_;
  std::string text_;
};

}  // namespace

std::string print(const Code& code, const Liveness& liveness) {
  return Printer(&liveness, nullptr).printCode(code);
}

std::string print(const Code& code, const Inst* pointedAt) {
  return Printer(nullptr, pointedAt).printCode(code);
}

}  // namespace kzig::air
