#include <algorithm>
#include <utility>

#include "sim/ptx/parse_operands.h"
#include "support/format.h"
#include "support/text.h"

namespace kzig::sim::ptx {
namespace {

using enum Token::Kind;

/// Undoes the escapes of a string, which LLVM writes in octal for all but ASCII.
std::string unquote(std::string_view quoted) {
  std::string text;
  for (std::string_view rest = quoted.substr(1, quoted.size() - 2); !rest.empty();) {
    const bool isEscape = rest[0] == '\\' && rest.size() > 1;
    if (isEscape && rest.size() > 3 && isDigit(rest[1])) {
      text += static_cast<char>((rest[1] - '0') * 64 + (rest[2] - '0') * 8 + (rest[3] - '0'));
      rest.remove_prefix(4);
    } else {
      text += rest[isEscape ? 1 : 0];
      rest.remove_prefix(isEscape ? 2 : 1);
    }
  }
  return text;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  void parseHeader() {
    tokens_.expect(".version");
    tokens_.expect(number, "a version");
    tokens_.expect(".target");
    module_.chip = parseNames().front();
    if (!tokens_.take(".address_size") || !tokens_.take("64")) tokens_.failToFind("'.address_size 64'");
  }

  Module parseDeclarations() {
    while (!tokens_.isAt(end)) parseDeclaration();
    return std::move(module_);
  }

  Block parseStatements() {
    Block block;
    while (!tokens_.isAt(end)) parseStatement(block);
    return block;
  }

 private:
  std::vector<std::string_view> parseNames() {
    std::vector<std::string_view> names = {tokens_.expect(word, "a name")};
    while (tokens_.take(",")) names.push_back(tokens_.expect(word, "a name"));
    return names;
  }

  void skipPast(std::string_view text) {
    while (!tokens_.take(text)) {
      if (tokens_.isAt(end)) tokens_.expect(text);
      tokens_.take();
    }
  }

  // ---- The module

  void parseDeclaration() {
    if (tokens_.take(".file")) return parseFile();
    if (tokens_.take(".section")) return skipPast("}");
    if (tokens_.take(".pragma")) return skipPast(";");
    if (tokens_.take(";")) return;
    if (tokens_.take(".alias")) {
      const std::string_view alias = tokens_.expect(word, "a name");
      tokens_.expect(",");
      module_.aliases[alias] = tokens_.expect(word, "a name");
      return tokens_.expect(";");
    }
    const bool isExtern = parseLinkage();
    if (tokens_.isAt(".entry") || tokens_.isAt(".func")) return module_.functions.push_back(parseFunction());
    for (Variable& variable : parseVariables(isExtern)) module_.variables.push_back(std::move(variable));
  }

  /// Whether it is `.extern`.
  bool parseLinkage() {
    if (tokens_.take(".visible") || tokens_.take(".weak") || tokens_.take(".common")) return false;
    return tokens_.take(".extern");
  }

  void parseFile() {
    std::string& path = module_.files[parseInteger(tokens_)];
    path = unquote(tokens_.expect(string, "a path"));
    if (tokens_.isAt(string)) path += '/' + unquote(tokens_.take().text);
    // Its time and its size.
    while (tokens_.take(",")) parseInteger(tokens_);
  }

  std::vector<Variable> parseVariables(bool isExtern) {
    Variable common = parseVariableType(tokens_);
    common.isExtern = isExtern;
    std::vector<Variable> variables = {parseDeclarator(tokens_, common)};
    while (tokens_.take(",")) variables.push_back(parseDeclarator(tokens_, common));
    tokens_.expect(";");
    return variables;
  }

  // ---- Functions

  Function parseFunction() {
    const Token keyword = tokens_.take();
    Function function = {.line = keyword.line, .isKernel = keyword.text == ".entry"};
    if (!function.isKernel) function.results = parseParameters(function);
    function.name = tokens_.expect(word, "a name");
    function.parameters = parseParameters(function);
    while (tokens_.isAt(dotted)) parseAttribute(function);
    location_ = caller_ = {};
    if (!tokens_.take(";")) function.body = parseBlock();
    return function;
  }

  std::vector<Variable> parseParameters(const Function& function) {
    std::vector<Variable> parameters;
    if (!tokens_.take("(")) return parameters;
    while (!tokens_.take(")")) {
      if (!parameters.empty()) tokens_.expect(",");
      if (!tokens_.isAt(".param") && (function.isKernel || !tokens_.isAt(".reg")))
        tokens_.failToFind("'.param'");
      parameters.push_back(parseDeclarator(tokens_, parseVariableType(tokens_)));
    }
    return parameters;
  }

  /// Most only guide the assembler.
  void parseAttribute(Function& function) {
    if (tokens_.take(".pragma")) return skipPast(";");
    const Token name = tokens_.take();
    std::array<uint32_t, 3> numbers = {1, 1, 1};
    for (size_t axis = 0; axis < numbers.size() && (axis == 0 ? tokens_.isAt(number) : tokens_.take(","));
         ++axis)
      numbers[axis] = std::min<uint64_t>(parseInteger(tokens_), UINT16_MAX);
    const uint64_t product = uint64_t{numbers[0]} * numbers[1] * numbers[2];
    if (name.text == ".reqntid" && product != 0) function.groupSize = numbers;
    if (name.text == ".maxntid") function.mostItems = product;
    if (name.text == ".reqnctapercluster" && product != 1)
      failOnLine(name.line, "clusters of several groups are not covered");
  }

  Block parseBlock() {
    const Tokens::Nesting nesting(tokens_);
    tokens_.expect("{");
    Block block;
    while (!tokens_.take("}")) parseStatement(block);
    return block;
  }

  void parseStatement(Block& block) {
    if (tokens_.take(";")) return;
    if (tokens_.take(".loc")) return parseLoc();
    if (tokens_.take(".pragma")) return skipPast(";");
    if (tokens_.isAt("{")) return block.statements.push_back({parseBlock()});
    if (tokens_.isAt(dotted)) {
      for (Variable& variable : parseVariables(parseLinkage()))
        block.statements.push_back({std::move(variable)});
      return;
    }
    const Token first = tokens_.peek();
    Instruction instruction = {.line = first.line, .location = location_, .caller = caller_};
    if (tokens_.take("@")) {
      const bool isNegated = tokens_.take("!");
      instruction.guard = Operand{.isNegated = isNegated, .name = tokens_.expect(word, "a predicate")};
    }
    instruction.opcode = tokens_.expect(word, "an instruction");
    if (!instruction.guard && tokens_.take(":")) return parseLabel(block, {first.text, first.line});
    parseRest(instruction);
    instruction.text = tokens_.textSince(first);
    tokens_.expect(";");
    block.statements.push_back({std::move(instruction)});
  }

  void parseRest(Instruction& instruction) {
    while (tokens_.isAt(dotted)) instruction.modifiers.push_back(tokens_.take().text.substr(1));
    if (tokens_.isAt(";")) return;
    do {
      instruction.operands.push_back(parseOperand(tokens_, instruction.opcode == "call"));
    } while (tokens_.take(","));
  }

  void parseLabel(Block& block, const Label& label) {
    // A call's own arguments say all that these do.
    if (tokens_.take(".callprototype") || tokens_.take(".calltargets")) return skipPast(";");
    if (!tokens_.take(".branchtargets")) return block.statements.push_back({label});
    block.statements.push_back({BranchTargets{label.name, parseNames()}});
    tokens_.expect(";");
  }

  Location parseLocation() {
    Location location;
    for (uint32_t* field : {&location.file, &location.line, &location.column}) *field = parseInteger(tokens_);
    return location;
  }

  /// Code with no line of its own keeps that of the code before it.
  void parseLoc() {
    const Location location = parseLocation();
    Location caller;
    if (tokens_.take(",")) {
      tokens_.expect("function_name");
      skipPast(",");
      tokens_.expect("inlined_at");
      caller = parseLocation();
    }
    if (location.line == 0) return;
    location_ = location;
    caller_ = caller;
  }

  Tokens tokens_;
  Module module_;
  Location location_;
  Location caller_;
};

}  // namespace

CallOperands operandsOfCall(const Instruction& instruction) {
  std::span<const Operand> rest = instruction.operands;
  const auto takeList = [&]() -> std::span<const Operand> {
    if (rest.empty() || rest.front().kind != Operand::Kind::list) return {};
    const Operand& list = rest.front();
    rest = rest.subspan(1);
    return list.parts;
  };
  CallOperands call = {.results = takeList()};
  if (rest.empty() || rest.front().kind != Operand::Kind::name)
    failOnLine(instruction.line, "expected a function or a register to call");
  call.callee = rest.data();
  rest = rest.subspan(1);
  call.arguments = takeList();
  call.isIndirect = !rest.empty();
  return call;
}

Module parseModule(std::string_view text) {
  Parser parser(text);
  parser.parseHeader();
  return parser.parseDeclarations();
}

Module parseDeclarations(std::string_view text) { return Parser(text).parseDeclarations(); }

Block parseStatements(std::string_view text) { return Parser(text).parseStatements(); }

}  // namespace kzig::sim::ptx
