#pragma once

/// The body of an entry point, as a tree of WGSL's statements and expressions. It knows nothing of LLVM.
///
/// Variables are not declared in it, and may be assigned anywhere. The printer finds the scope of each.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kzig::codegen::wgsl {

/// An integer is signed only within an expression. One of 64 bits is a `vec2u`, with its low word first.
enum class Type : uint8_t { bool_, u32, vec2u, f32 };

std::string_view toText(Type type);

/// An index into `Function::variables`.
using VariableId = uint32_t;

/// What evaluating one node of an expression involves, apart from its operands.
struct Traits {
  /// WGSL's uniformity analysis takes the result to differ between the items of a group.
  bool varies = false;
  /// It reads memory that can change.
  bool readsMemory = false;
  /// It must stay where it is: an atomic access or a wave operation.
  bool hasEffect = false;
};

struct Expression {
  enum class Kind : uint8_t { none, literal, name, variable, call, prefix, infix, member, element };

  Kind kind = Kind::none;
  /// The literal, name, callee, operator or member.
  std::string text = {};
  std::vector<Expression> operands = {};
  VariableId variable = 0;
  Traits traits = {};

  bool is(Kind someKind, std::string_view someText) const { return kind == someKind && text == someText; }
  bool isVariable(VariableId id) const { return kind == Kind::variable && variable == id; }

  Expression with(Traits itsTraits) && {
    traits = itsTraits;
    return std::move(*this);
  }

  /// Whether `holds(node)` is true of this node or of one below it.
  template <typename Predicate>
  bool any(const Predicate& holds) const {
    if (holds(*this)) return true;
    for (const Expression& operand : operands) {
      if (operand.any(holds)) return true;
    }
    return false;
  }

  bool has(bool Traits::* trait) const {
    return any([&](const Expression& node) { return node.traits.*trait; });
  }
};

Expression literal(std::string text);
/// A literal of type `u32`.
Expression word(uint32_t value);
/// Something that is declared outside the tree.
Expression name(std::string text);
Expression read(VariableId variable);
/// Of a type, a builtin, or a function of `helpers.wgsl`.
Expression call(std::string callee, std::vector<Expression> arguments);
Expression prefix(std::string op, Expression operand);
Expression infix(Expression left, std::string op, Expression right);
Expression member(Expression whole, std::string field);
Expression element(Expression array, Expression index);

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind : uint8_t {
    /// What a transformation leaves of a statement that it has removed.
    nothing,
    /// `target = value;`
    assign,
    /// `place = value;`
    store,
    /// `value;`
    effect,
    /// Likewise, for a call that WGSL allows only in uniform control flow.
    barrier,
    /// `if value { body } else { otherwise }`
    if_,
    /// `loop { body }`
    loop,
    break_,
    return_,
  };

  Kind kind = Kind::nothing;
  VariableId target = 0;
  Expression place = {};
  Expression value = {};
  Block body = {};
  Block otherwise = {};
};

Statement assign(VariableId target, Expression value);
Statement branch(Expression condition, Block body, Block otherwise = {});
/// A block of one statement.
Block only(Statement statement);
void append(Block& block, Block more);

/// Whether a `break` in the block leaves the loop around it.
bool breaksOut(const Block& block);

struct Function {
  struct Variable {
    Type type;
    /// From the source, with any bytes; empty if it has none.
    std::string name = {};
  };

  std::vector<Variable> variables = {};
  Block body = {};

  VariableId addVariable(Type type, std::string name = {}) {
    variables.push_back({type, std::move(name)});
    return variables.size() - 1;
  }
};

}  // namespace kzig::codegen::wgsl
