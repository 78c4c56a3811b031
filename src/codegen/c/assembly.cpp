/// Inline assembly: Zig's templates and constraints become those of GNU C.

#include <algorithm>
#include <bit>

#include "codegen/c/instructions.h"
#include "codegen/refusal.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/split_join.h"
#include "support/text.h"

namespace kzig::codegen::c {
namespace {

using air::Inst;
using air::Ref;

/// Outputs count first, and then inputs.
size_t numberOf(const air::Assembly& assembly, std::string_view name) {
  const auto isNamed = [&](const air::AssemblyOperand& operand) { return operand.name == name; };
  const auto output = std::ranges::find_if(assembly.outputs, isNamed);
  if (output != assembly.outputs.end()) return output - assembly.outputs.begin();
  const auto input = std::ranges::find_if(assembly.inputs, isNamed);
  if (input == assembly.inputs.end())
    throw Failure(fmt::format("the assembly has no operand named '{}'", name));
  return assembly.outputs.size() + (input - assembly.inputs.begin());
}

/// `%[name:modifier]` becomes `%modifier[oN]`. Any other `%` but those of `%=` and `%%` is text, and so are
/// the bytes with which x86 templates choose a dialect.
std::string translateTemplate(const air::Assembly& assembly, Arch arch) {
  const std::string_view special = arch == Arch::x86_64 ? "%{|}" : "%";
  std::string text;
  for (std::string_view rest = assembly.source.text(); !rest.empty();) {
    size_t length = 1;
    if (rest.starts_with("%[")) {
      length = rest.find(']') + 1;
      if (length == 0) throw Failure("'%[' in the assembly has no closing ']'");
      const std::vector<std::string_view> words = split(rest.substr(2, length - 3), ':');
      text += fmt::format("%{}[o{}]", words.size() > 1 ? words[1] : "", numberOf(assembly, words[0]));
    } else if (rest.starts_with("%=") || rest.starts_with("%%")) {
      length = 2;
      text += rest.substr(0, length);
    } else {
      if (special.find(rest[0]) != std::string_view::npos) text += '%';
      text += rest[0];
    }
    rest.remove_prefix(length);
  }
  return text;
}

/// Empty for state that C compilers do not track.
std::string_view clobberName(std::string_view name) {
  if (name == "eflags" || name == "rflags" || name == "flags" || name == "nzcv") return "cc";
  if (name == "dirflag" || name == "fpcr" || name == "fpsr" || name == "mxcsr") return "";
  return name == "st0" ? "st" : name;
}

class AssemblyStatement {
 public:
  AssemblyStatement(Frame& frame, const Inst& inst)
      : frame_(frame), inst_(inst), assembly_(*inst.detail.assembly) {}

  void emit() {
    std::span<const Ref> operands = inst_.operands;
    for (const air::AssemblyOperand& output : assembly_.outputs) {
      const Type type = checked(output.isResult ? inst_.type : operands.front().type().child());
      addOutput(output.constraint.text(), type,
                output.isResult ? frame_.result(inst_) : frame_.pointee(operands.front()));
      if (!output.isResult) operands = operands.subspan(1);
    }
    for (size_t index = 0; index < operands.size(); ++index) {
      addInput(assembly_.inputs[index].constraint.text(), operands[index]);
    }
    std::vector<std::string> clobbers;
    for (const Name clobber : assembly_.clobbers) {
      const std::string_view name = clobberName(clobber.text());
      if (!name.empty()) clobbers.push_back(stringLiteral(name));
    }

    Writer& out = frame_.out;
    if (!before_.empty()) out.open();
    for (const std::string& statement : before_) out.line("{}", statement);
    out.line("__asm__{}({} : {} : {} : {});", assembly_.isVolatile ? " volatile" : "",
             stringLiteral(translateTemplate(assembly_, frame_.unit.pool.target.arch)), join(outputs_, ", "),
             join(inputs_, ", "), join(clobbers, ", "));
    for (const std::string& statement : after_) out.line("{}", statement);
    if (!before_.empty()) out.close();
    if (inst_.isNoreturn() && frame_.signature.convention.kind != CallingConvention::Kind::naked) {
      out.line("__builtin_unreachable();");
    }
  }

 private:
  /// A constraint for C, and the register that it stands for, if Zig's names one in braces.
  struct Constraint {
    std::string letters;
    std::string_view fixedRegister = {};

    bool allowsMemory() const { return letters.find_first_of("moVXg") != std::string::npos; }
  };

  static Constraint translate(std::string_view constraint) {
    const size_t brace = constraint.find('{');
    std::string letters(constraint.substr(0, brace));
    std::erase(letters, '*');
    // gcc wants as many alternatives for every operand, and letters in a row mean much the same.
    std::erase(letters, ',');
    if (brace == std::string_view::npos) return {letters};
    const std::string_view name = constraint.substr(brace + 1, constraint.find('}') - brace - 1);
    if (name.starts_with("@cc")) return {letters.append(name)};
    return {letters + (name.substr(1).starts_with("mm") ? "x" : "r"), name};
  }

  static Type checked(Type type) {
    if (!type.hasRuntimeBits()) throw Failure(fmt::format("an assembly operand cannot have type '{}'", type));
    return type;
  }

  /// A type that is not a scalar goes in a register as a GNU vector or an integer of its size.
  std::string registerType(Type type) {
    if (isScalar(type)) return frame_.unit.types.name(type);
    if (type.isVector()) return fmt::format("u8 KZ_VECTOR({})", type.size());
    if (!std::has_single_bit(type.size()) || type.size() > kNativeBits / 8) {
      throw Failure(fmt::format("no register holds a value of type '{}'", type));
    }
    return fmt::format("u{}", 8 * type.size());
  }

  std::string operandName() const { return fmt::format("o{}", outputs_.size() + inputs_.size()); }

  /// Declares a variable for the next operand. `value` may be empty.
  std::string declare(const Constraint& constraint, Type type, const Expression& value) {
    const std::string name = operandName();
    const std::string cType = registerType(type);
    const bool isFixed = !constraint.fixedRegister.empty();
    std::string initializer;
    if (!value.empty()) {
      // Computing one operand must not disturb the register of another, so all are computed first.
      const Expression bits = isScalar(type) ? value : fmt::format("KZ_UNALIGNED({}, &{})", cType, value);
      before_.insert(before_.begin(), fmt::format("{} {}_value = {};", cType, name, bits));
      initializer = fmt::format(" = {}_value", name);
    }
    before_.push_back(fmt::format(
        "{}{} {}{}{};", isFixed ? "register " : "", cType, name,
        isFixed ? fmt::format(" __asm__({})", stringLiteral(constraint.fixedRegister)) : "", initializer));
    return name;
  }

  std::string operandText(const Constraint& constraint, const Expression& value) const {
    return fmt::format("[{}] {}({})", operandName(), stringLiteral(constraint.letters), bare(value));
  }

  void addOutput(std::string_view written, Type type, const Expression& place) {
    if (!written.starts_with('=') && !written.starts_with('+')) {
      throw Failure(fmt::format("output constraint '{}' must start with '=' or '+'", written));
    }
    const Constraint constraint = translate(written);
    if (constraint.allowsMemory()) return outputs_.push_back(operandText(constraint, place));
    const std::string variable = declare(constraint, type, written[0] == '+' ? place : "");
    after_.push_back(isScalar(type)
                         ? fmt::format("{} = {};", bare(place), frame_.unit.scalars.normalize(type, variable))
                         : fmt::format("KZ_UNALIGNED({}, &{}) = {};", registerType(type), place, variable));
    outputs_.push_back(operandText(constraint, variable));
  }

  void addInput(std::string_view written, Ref operand) {
    const Constraint constraint = translate(written);
    inputs_.push_back(operandText(constraint, inputValue(constraint, written.starts_with('*'), operand)));
  }

  Expression inputValue(const Constraint& constraint, bool isIndirect, Ref operand) {
    Pool& pool = frame_.unit.pool;
    if (isIndirect && operand.type().isPointer()) return frame_.pointee(operand);
    if (operand.type().is(TypeKind::comptime_int))
      operand = pool.integer(pool.u64, operand.value().toInt().lowWord());
    const bool isFunction = operand.type().is(TypeKind::function);
    const Type type = isFunction ? pool.usize : checked(operand.type());
    const Expression value = isFunction ? "(u64)" + frame_.operand(operand) : frame_.operand(operand);
    if (constraint.letters == "m" && operand.value() && !isFunction) return frame_.object(operand);
    if (constraint.fixedRegister.empty() && isScalar(type) && operand.value()) {
      return fmt::format("({}){}", registerType(type), value);
    }
    if (!isScalar(type) && constraint.allowsMemory()) return value;
    return declare(constraint, type, value);
  }

  Frame& frame_;
  const Inst& inst_;
  const air::Assembly& assembly_;
  std::vector<std::string> outputs_;
  std::vector<std::string> inputs_;
  std::vector<std::string> before_;
  std::vector<std::string> after_;
};

}  // namespace

void emitAssembly(Frame& frame, const Inst& inst) { AssemblyStatement(frame, inst).emit(); }

}  // namespace kzig::codegen::c
