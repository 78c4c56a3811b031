#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "support/stack.h"
#include "syntax/tree.h"

namespace kzig::syntax {

/// A recursive-descent parser. A `parseX` function returns `none`, having consumed nothing, if no X starts at
/// the current token; an `expectX` function reports that instead.
class Parser {
 public:
  Parser(const SourceFile& source, Mode mode, std::vector<Diagnostic>& diagnostics);

  std::unique_ptr<Tree> run();

 private:
  /// Ends parsing, after a diagnostic is recorded. Guessing where to resume would add errors that mislead.
  struct Abandon {};

  /// What the branches of an `if`, `while` or `for` are made of.
  enum class Branch : uint8_t { statement, expression, type };

  /// Counts one level of recursion while it lives.
  class Nesting {
   public:
    explicit Nesting(Parser& parser) : parser_(parser) {
      if (++parser.depth_ > kMaxNesting || stackIsLow()) parser.failTooDeep();
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --parser_.depth_; }

   private:
    Parser& parser_;
  };
  static constexpr uint32_t kMaxNesting = 10'000;

  // Tokens.

  TokenKind peek(uint32_t ahead = 0) const { return tree_.kind(at_ + ahead); }
  Token advance() {
    ++at_;
    return at_ - 1;
  }
  bool accept(TokenKind kind) {
    if (peek() != kind) return false;
    ++at_;
    return true;
  }
  Token expect(TokenKind kind) {
    if (peek() != kind) failExpectedToken(kind);
    return advance();
  }
  bool atLabel() const { return peek() == TokenKind::identifier && peek(1) == TokenKind::colon; }

  // Nodes.

  /// Adds a node that reaches from `first` to the last token consumed, not counting a closing semicolon.
  template <typename Payload = Unary>
  Node add(NodeKind kind, Token first, Token main, const Payload& payload = {}) {
    const Token last = tree_.kind(at_ - 1) == TokenKind::semicolon ? at_ - 2 : at_ - 1;
    Tree::Record record{kind, reach(first, main), reach(main, last), main, {}};
    if constexpr (!Tree::kFitsInRecord<Payload>) {
      record.words[0] = addExtra(sizeof(Payload));
    }
    const Node node = addRecord(record);
    set(node, payload);
    return node;
  }

  Node addRecord(const Tree::Record& record) {
    std::vector<Tree::Record>& nodes = tree_.parsed_.nodes;
    nodes.push_back(record);
    tree_.nodes_ = nodes;
    return Node{static_cast<uint32_t>(nodes.size() - 1)};
  }

  /// The index of new words for a payload.
  uint32_t addExtra(size_t bytes) {
    std::vector<uint32_t>& extra = tree_.parsed_.extra;
    const auto index = static_cast<uint32_t>(extra.size());
    extra.resize(index + (bytes / sizeof(uint32_t)));
    tree_.extra_ = extra;
    return index;
  }

  Tree::Record& recordOf(Node node) { return tree_.parsed_.nodes[static_cast<size_t>(node)]; }

  template <typename Payload>
  void set(Node node, const Payload& payload) {
    uint32_t* words = recordOf(node).words;
    std::memcpy(Tree::kFitsInRecord<Payload> ? words : &tree_.parsed_.extra[words[0]], &payload,
                sizeof(Payload));
  }

  static uint32_t reach(Token from, Token to) {
    return std::min(static_cast<uint32_t>(to) - static_cast<uint32_t>(from), Tree::kMaxReach);
  }

  /// Makes a list of the nodes pushed on `pending_` since it had the size `mark`.
  NodeList takeList(size_t mark);

  /// Parses items up to `closer`, with an optional last comma. `item` names them in a message.
  template <typename ExpectItem>
  NodeList commaList(TokenKind closer, std::string_view item, const ExpectItem& expectItem) {
    const size_t mark = pending_.size();
    while (!accept(closer)) {
      const Node node = expectItem();
      pending_.push_back(node);
      if (!accept(TokenKind::comma) && peek() != closer) failMissingComma(closer, item);
    }
    return takeList(mark);
  }

  // parser.cpp: errors. A `report` function returns; a `fail` function throws.

  void report(Token token, std::string message);
  [[noreturn]] void fail(Token token, std::string message);
  /// "expected `what`", at the current token, or after the previous one if a line break comes between.
  void reportExpected(std::string_view what);
  [[noreturn]] void failExpected(std::string_view what);
  /// "expected `what`, found ...".
  [[noreturn]] void failFound(std::string_view what);
  std::string found(std::string_view what) const;
  [[noreturn]] void failExpectedToken(TokenKind kind);
  [[noreturn]] void failTooDeep();
  [[noreturn]] void failMissingComma(TokenKind closer, std::string_view item);
  void expectSemicolon(std::string_view after);

  // parse_declarations.cpp

  void parseRoot();
  NodeList parseMembers();
  Node expectMember();
  Node expectField();
  void checkFieldOrder(std::span<const Node> members);
  Node expectTest();
  Node expectDeclaration();
  Node parseVariableHead(Token first);
  void expectVariableTail(Node variable);
  Node expectFunction(NodeKind kind, Token first);
  Node expectParameter();
  Placement parsePlacement();
  Node parseAttribute(TokenKind keyword);
  Node expectContainer();
  Node expectErrorSet();
  Token skipDocComments();
  void refuseCStyleContainer();

  // parse_statements.cpp

  Node expectBlock(Token first);
  Node parseLabeledBlock();
  Node expectStatement();
  Node expectElseStatement();
  Node expectBlockOrAssignment();
  Node expectSimpleStatement(Token comptime);
  Node parseAssignment();
  Node expectSingleAssignment();
  Node finishAssignment(Token first, Node lhs);
  Node finishDestructure(Token first, size_t mark, bool isComptime);

  // parse_control.cpp

  Node parseLabeled(Branch branch);
  Node expectIf(Branch branch);
  Node expectWhile(Token first, Branch branch);
  Node expectFor(Token first, Branch branch);
  Node expectForInput();
  Token expectForCaptures(NodeList inputList);
  Node expectBranches(Branch branch, bool elseMayCapture, Else& otherwise);
  Node expectSwitch(Token first);
  Node expectProng();
  Node expectJump(NodeKind kind);
  LoopJumps jumpsSince(Token token) const { return {lastBreak_ > token, lastContinue_ > token}; }
  Token parseCaptures(bool mayBePointer, bool mayBePair = false);

  // parse_expressions.cpp

  Node parseExpression(int minPrecedence = 0);
  Node expectExpression();
  Node expectParenthesized();
  void checkSpacing(Token operation);
  Node parsePrefixed();
  Node parsePrimary();
  Node expectKeywordAndOperand(NodeKind kind);
  Node expectInit(Token first, Node type);
  Node expectFieldInit();
  Node parseSuffixed();
  Node expectIndexOrSlice(Token first, Node operand);
  NodeList expectArguments();
  Node parseAtom();
  Node addLeaf(NodeKind kind);
  Node expectAsm();
  NodeList parseAsmOperands(bool outputs);
  Node expectAsmOperand(bool output);

  // parse_types.cpp

  Node parseType();
  Node expectType();
  Node expectBracketedType();
  Node finishPointerType(Token first, PointerType::Size size, Node sentinel);
  bool parsePointerQualifier(PointerType& pointer);

  std::unique_ptr<Tree> result_;
  Tree& tree_;
  std::vector<Diagnostic>& diagnostics_;
  Token at_{0};
  uint32_t depth_ = 0;
  Token lastBreak_{0};
  Token lastContinue_{0};
  /// The items so far of every list that is being parsed, innermost last.
  std::vector<Node> pending_;
};

}  // namespace kzig::syntax
