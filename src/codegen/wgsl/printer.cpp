#include "codegen/wgsl/printer.h"

#include <algorithm>
#include <unordered_map>

#include "codegen/wgsl/survey.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen::wgsl {
namespace {

using Kind = Expression::Kind;

/// From the tightest to the loosest. WGSL orders only some of them, and wants parentheses between the others.
enum class Precedence : uint8_t { primary, unary, product, sum, shift, comparison, bitwise };

Precedence precedenceOf(const Expression& expression) {
  const std::string_view op = expression.text;
  if (expression.kind == Kind::prefix || (expression.kind == Kind::literal && op.starts_with('-')))
    return Precedence::unary;
  if (expression.kind != Kind::infix) return Precedence::primary;
  if (op == "*" || op == "/" || op == "%") return Precedence::product;
  if (op == "+" || op == "-") return Precedence::sum;
  if (op == "<<" || op == ">>") return Precedence::shift;
  if (op == "&" || op == "|" || op == "^" || op == "&&") return Precedence::bitwise;
  return Precedence::comparison;
}

bool needsParentheses(const Expression& whole, size_t index) {
  const Expression& operand = whole.operands[index];
  const Precedence inner = precedenceOf(operand);
  // `a < b, c > d` would be the arguments of a template.
  if (whole.kind == Kind::call) return operand.is(Kind::infix, "<") && index + 1 < whole.operands.size();
  if (whole.kind != Kind::infix) return inner != Precedence::primary && index == 0;

  const Precedence outer = precedenceOf(whole);
  if (outer == Precedence::product || outer == Precedence::sum)
    return index == 0 ? inner > outer : inner >= outer;
  if (outer == Precedence::comparison) return inner > Precedence::sum;
  const bool isChain = outer == Precedence::bitwise && index == 0 && operand.is(Kind::infix, whole.text);
  return inner > Precedence::unary && !isChain;
}

/// Whether the value is `target op x`, for an operator that can join the `=`.
bool isUpdate(const Statement& assignment) {
  const Expression& value = assignment.value;
  return value.kind == Kind::infix && value.operands[0].isVariable(assignment.target) &&
         precedenceOf(value) != Precedence::comparison && value.text != "&&";
}

class Printer {
 public:
  Printer(Function& function, Scope& scope, Helpers& helpers)
      : function_(function),
        scope_(scope),
        helpers_(helpers),
        survey_(function),
        names_(function.variables.size()) {
    for (VariableId variable = 0; variable < function.variables.size(); ++variable)
      placeDeclaration(variable);
  }

  std::string print() && {
    printBlock(function_.body);
    return std::move(out_);
  }

 private:
  // ---- Declarations

  /// Finds the first statement that uses the variable, in the innermost block that holds all that do.
  void placeDeclaration(VariableId variable) {
    const auto& [reads, writes] = survey_.uses[variable];
    if (reads.empty() && writes.empty()) return;
    const std::vector<Position>& someReads = reads.empty() ? writes : reads;
    const std::vector<Position>& someWrites = writes.empty() ? reads : writes;
    Position first = std::min(someReads.front(), someWrites.front());
    const Position last = std::max(someReads.back(), someWrites.back());
    while (!survey_.blockHolds(first, last)) first = survey_.sites[first].parent;
    declarations_[survey_.sites[first].statement].push_back(variable);
  }

  const std::string& declare(VariableId variable) {
    const std::string& wish = function_.variables[variable].name;
    return names_[variable] = scope_.declare(wish.empty() ? fmt::format("v{}", ++unnamed_) : wish);
  }

  /// Gives whether the statement itself is to declare its target.
  bool printDeclarations(const Statement& statement) {
    const auto found = declarations_.find(&statement);
    if (found == declarations_.end()) return false;
    bool declaresTarget = false;
    for (const VariableId variable : found->second) {
      const auto isRead = [&](const Expression& node) { return node.isVariable(variable); };
      if (statement.kind == Statement::Kind::assign && statement.target == variable &&
          !statement.value.any(isRead)) {
        declaresTarget = true;
      } else {
        indent();
        out_ += fmt::format("var {}: {};\n", declare(variable), function_.variables[variable].type);
      }
    }
    return declaresTarget;
  }

  // ---- Expressions

  void printOperand(const Expression& whole, size_t index) {
    const bool isWrapped = needsParentheses(whole, index);
    if (isWrapped) out_ += '(';
    printExpression(whole.operands[index]);
    if (isWrapped) out_ += ')';
  }

  void printCall(const Expression& call) {
    out_ += helpers_.use(call.text);
    out_ += '(';
    for (size_t index = 0; index < call.operands.size(); ++index) {
      if (index > 0) out_ += ", ";
      printOperand(call, index);
    }
    out_ += ')';
  }

  void printExpression(const Expression& expression) {
    switch (expression.kind) {
      case Kind::none: bug("a statement lacks its expression");
      case Kind::literal:
      case Kind::name: out_ += expression.text; return;
      case Kind::variable: out_ += names_[expression.variable]; return;
      case Kind::call: return printCall(expression);
      case Kind::prefix: out_ += expression.text; return printOperand(expression, 0);
      case Kind::infix:
        printOperand(expression, 0);
        out_.append(" ").append(expression.text).append(" ");
        return printOperand(expression, 1);
      case Kind::member:
        printOperand(expression, 0);
        out_.append(".").append(expression.text);
        return;
      case Kind::element:
        printOperand(expression, 0);
        out_ += '[';
        printOperand(expression, 1);
        out_ += ']';
        return;
    }
  }

  // ---- Statements

  void indent() { out_.append(2 * depth_, ' '); }

  void printBlock(const Block& block) {
    ++depth_;
    for (const Statement& statement : block) {
      const bool declaresTarget = printDeclarations(statement);
      indent();
      printStatement(statement, declaresTarget);
      out_ += '\n';
    }
    --depth_;
  }

  void printBraced(const Block& block) {
    out_ += " {\n";
    printBlock(block);
    indent();
    out_ += '}';
  }

  void printAssignment(const Statement& statement, bool declaresTarget) {
    const VariableId target = statement.target;
    if (declaresTarget) {
      out_.append(survey_.uses[target].writes.size() == 1 ? "let " : "var ")
          .append(declare(target))
          .append(" = ");
    } else if (isUpdate(statement)) {
      out_ += fmt::format("{} {}= ", names_[target], statement.value.text);
      return printExpression(statement.value.operands[1]);
    } else {
      out_.append(names_[target]).append(" = ");
    }
    printExpression(statement.value);
  }

  void printIf(const Statement& statement) {
    out_ += "if ";
    printExpression(statement.value);
    const Block& otherwise = statement.otherwise;
    const Statement::Kind first = statement.body.front().kind;
    if (otherwise.empty() && (first == Statement::Kind::break_ || first == Statement::Kind::return_)) {
      out_ += first == Statement::Kind::break_ ? " { break; }" : " { return; }";
      return;
    }
    printBraced(statement.body);
    if (otherwise.empty()) return;
    out_ += " else";
    const bool isChain = otherwise.size() == 1 && otherwise[0].kind == Statement::Kind::if_ &&
                         !declarations_.contains(otherwise.data());
    if (!isChain) return printBraced(otherwise);
    out_ += ' ';
    printIf(otherwise[0]);
  }

  void printStatement(const Statement& statement, bool declaresTarget) {
    switch (statement.kind) {
      case Statement::Kind::nothing: bug("the tree has not been tidied");
      case Statement::Kind::assign: printAssignment(statement, declaresTarget); break;
      case Statement::Kind::store:
        printExpression(statement.place);
        out_ += " = ";
        [[fallthrough]];
      case Statement::Kind::effect:
      case Statement::Kind::barrier: printExpression(statement.value); break;
      case Statement::Kind::break_: out_ += "break"; break;
      case Statement::Kind::return_: out_ += "return"; break;
      case Statement::Kind::if_: return printIf(statement);
      case Statement::Kind::loop:
        // WGSL refuses a loop that visibly never ends.
        out_ += breaksOut(statement.body) ? "loop" : "while true";
        return printBraced(statement.body);
    }
    out_ += ';';
  }

  const Function& function_;
  Scope& scope_;
  Helpers& helpers_;
  const Survey survey_;
  /// The variables to declare at each statement.
  std::unordered_map<const Statement*, std::vector<VariableId>> declarations_;
  /// By variable, once it is declared.
  std::vector<std::string> names_;
  uint32_t unnamed_ = 0;
  size_t depth_ = 0;
  std::string out_;
};

}  // namespace

uint32_t depthOf(const Block& block) {
  uint32_t depth = 0;
  for (const Statement& statement : block) {
    if (!statement.body.empty())
      depth = std::max({depth, 1 + depthOf(statement.body), 1 + depthOf(statement.otherwise)});
  }
  return depth;
}

std::string printBody(Function& function, Scope& scope, Helpers& helpers) {
  return Printer(function, scope, helpers).print();
}

}  // namespace kzig::codegen::wgsl
