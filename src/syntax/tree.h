#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "support/diagnostic.h"
#include "support/shared_bytes.h"
#include "support/source_file.h"
#include "syntax/node.h"
#include "syntax/token.h"

namespace kzig::syntax {

enum class Mode : uint8_t {
  zig,
  /// The file is one expression.
  zon,
};

/// One name of a capture list such as `|*item, i|`.
struct Capture {
  Token name = Token::none;
  bool byPointer = false;

  explicit operator bool() const { return name != Token::none; }
};

/// The tokens and nodes of a file that has no syntax error.
class Tree {
 public:
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  const SourceFile& source() const { return source_; }
  Mode mode() const { return mode_; }

  TokenKind kind(Token token) const { return tokenKinds_[static_cast<size_t>(token)]; }
  uint32_t start(Token token) const { return tokenStarts_[static_cast<size_t>(token)]; }
  uint32_t end(Token token) const { return findTokenEnd(source_.text(), start(token), kind(token)); }
  std::string_view text(Token token) const {
    return {source_.text().data() + start(token), end(token) - start(token)};
  }
  bool onSameLine(Token earlier, Token later) const;

  size_t nodeCount() const { return nodes_.size(); }
  NodeKind kind(Node node) const { return record(node).kind; }
  Token mainToken(Node node) const { return record(node).token; }

  /// Exact up to `kMaxReach` tokens from the main one, which is all that a message can underline.
  Token firstToken(Node node) const { return mainToken(node) - record(node).before; }
  Token lastToken(Node node) const { return mainToken(node) + record(node).after; }

  /// The node's payload. `NodeKind` says which type goes with which kind.
  template <typename Payload>
  Payload get(Node node) const {
    const uint32_t* words = record(node).words;
    Payload payload;
    static_assert(std::is_trivially_copyable_v<Payload>);
    std::memcpy(static_cast<void*>(&payload), kFitsInRecord<Payload> ? words : &extra_[words[0]],
                sizeof(Payload));
    return payload;
  }

  Node operand(Node node) const { return get<Unary>(node).operand; }

  std::span<const Node> list(NodeList list) const {
    const Node* header = &lists_[static_cast<size_t>(list)];
    return {header + 1, static_cast<size_t>(*header)};
  }

  /// The keyword or string of this kind before the main token of a declaration, parameter, field, container
  /// or loop; or `Token::none`.
  Token modifier(Node node, TokenKind wanted) const;
  bool hasModifier(Node node, TokenKind wanted) const { return modifier(node, wanted) != Token::none; }

  /// The label of a block, loop or `switch`, or `Token::none`.
  Token label(Node node) const {
    return kind(firstToken(node)) == TokenKind::identifier ? firstToken(node) : Token::none;
  }

  /// The capture list that follows the main token of a `catch` or a prong, or `Token::none`.
  Token capturesAfter(Node node) const {
    return kind(mainToken(node) + 1) == TokenKind::pipe ? mainToken(node) + 2 : Token::none;
  }

  /// One name of the list that starts at `first`. Empty if the list is shorter or absent.
  Capture capture(Token first, size_t position = 0) const;

  SourceSpan span(Token token) const { return {&source_, start(token), start(token), end(token)}; }

  /// As much of the node as shares a line with its main token.
  SourceSpan span(Node node) const { return span(firstToken(node), mainToken(node), lastToken(node)); }
  SourceSpan span(Token first, Token main, Token last) const;

  /// The tree as bytes, for the same build of kzig to load.
  std::string store() const;
  /// `stored` must be what `store` made of a Zig file with the same text, at an address that is a multiple of
  /// 4. `source` must outlive the tree.
  static std::unique_ptr<Tree> load(SharedBytes stored, const SourceFile& source);

 private:
  friend class Parser;

  static constexpr uint32_t kMaxReach = (1 << 12) - 1;

  struct Record {
    NodeKind kind : 8;
    uint32_t before : 12;
    uint32_t after : 12;
    Token token;
    /// The payload if it fits; otherwise the first word is its index in `extra_`.
    uint32_t words[2];
  };

  template <typename Payload>
  static constexpr bool kFitsInRecord = sizeof(Payload) <= sizeof(Record::words);

  /// The arrays of a tree that is parsed, not loaded.
  struct Parsed {
    TokenList tokens;
    std::vector<Record> nodes;
    std::vector<uint32_t> extra;
    std::vector<Node> lists;
  };

  Tree(const SourceFile& source, Mode mode)
      : source_(source),
        mode_(mode),
        parsed_{tokenize(source.text())},
        tokenKinds_(parsed_.tokens.kinds),
        tokenStarts_(parsed_.tokens.starts) {}
  Tree(const SourceFile& source, SharedBytes stored)
      : source_(source), mode_(Mode::zig), stored_(std::move(stored)) {}

  /// Calls `visit` with each array of `tree`, which may be const.
  static void visitArrays(auto& tree, const auto& visit) {
    visit(tree.tokenKinds_);
    visit(tree.tokenStarts_);
    visit(tree.nodes_);
    visit(tree.extra_);
    visit(tree.lists_);
  }

  const Record& record(Node node) const { return nodes_[static_cast<size_t>(node)]; }

  const SourceFile& source_;
  Mode mode_;
  /// One of these two holds what the spans show.
  Parsed parsed_;
  SharedBytes stored_;

  std::span<const TokenKind> tokenKinds_;
  std::span<const uint32_t> tokenStarts_;
  std::span<const Record> nodes_;
  std::span<const uint32_t> extra_;
  /// Each list is its length, then its nodes.
  std::span<const Node> lists_;
};

/// Returns null, and adds to `diagnostics`, if the file has syntax errors. `source` must outlive the tree.
std::unique_ptr<Tree> parse(const SourceFile& source, Mode mode, std::vector<Diagnostic>& diagnostics);

}  // namespace kzig::syntax
