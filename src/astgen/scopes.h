#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "astgen/symbols.h"

namespace kzig::astgen {

enum class Role : uint8_t { declaration, constant, variable, parameter, capture, tag_capture };

/// What messages call it, such as "local constant".
std::string_view toText(Role role);

/// A name that is in scope.
struct Binding {
  Role role;
  /// `ref` is a place and not a value.
  bool isPlace = false;
  /// A variable that exists only at run time.
  bool isRuntimeVariable = false;
  bool isMutated = false;
  /// The `e` of `catch |e| switch (e)`, which a prong may discard although the switch uses it.
  bool mayBeDiscarded = false;
  Token token;
  /// Of a local, in the routine that declares it.
  Ref ref;
  /// Of a declaration: its node, and its index in the container.
  Node node = Node::none;
  uint32_t index = 0;
  /// The last use, and the last `_ = name`.
  Token use = Token::none;
  Token discard = Token::none;

  // `Scopes` fills in the rest.
  Symbol* symbol = nullptr;
  uint32_t hidden = Symbol::kUnbound;
  /// Of the container that holds it; the file is 0.
  uint32_t level = 0;
};

/// The names in scope, as a stack that each `Symbol` points into, and the containers around the current code.
class Scopes {
 public:
  /// Forgets the names declared while it lives. `close` also reports those that were never used.
  class Block {
   public:
    explicit Block(Scopes& scopes) : scopes_(scopes), outerStart_(scopes.blockStart_) {
      scopes.blockStart_ = scopes.bindings_.size();
    }
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() {
      while (scopes_.bindings_.size() > scopes_.blockStart_) scopes_.pop();
      scopes_.blockStart_ = outerStart_;
    }

    std::span<const Binding> bindings() const {
      return std::span(scopes_.bindings_).subspan(scopes_.blockStart_);
    }
    void close() const;

   private:
    Scopes& scopes_;
    size_t outerStart_;
  };

  /// Holds the declarations of a container, and gathers its captures, while it lives.
  class Container {
   public:
    Container(Scopes& scopes, Node node) : scopes_(scopes), block_(scopes) {
      scopes.levels_.push_back({node, {}});
    }
    Container(const Container&) = delete;
    Container& operator=(const Container&) = delete;
    ~Container() { scopes_.levels_.pop_back(); }

    std::span<const zir::Capture> captures() const { return scopes_.levels_.back().captures; }

   private:
    Scopes& scopes_;
    Block block_;
  };

  Scopes(Symbols& symbols, Errors& errors) : symbols_(symbols), errors_(errors) {}

  /// Adds a local, unless its name is taken, and returns the name.
  Name declareLocal(const Binding& local);
  /// Adds a member to the innermost container. Duplicates are for the caller to find.
  void declareMember(Spelling name, Node node, uint32_t index);

  /// What an identifier that is no primitive refers to. Valid until the next declaration.
  Binding& resolve(Token token, const Symbol& symbol);
  /// Null if the name is not in scope.
  const Binding* find(const Symbol& symbol) const {
    return symbol.binding == Symbol::kUnbound ? nullptr : &bindings_[symbol.binding];
  }

  /// How many containers lie between the current code and the binding.
  uint32_t distanceTo(const Binding& binding) const { return level() - binding.level; }
  /// The outermost of those containers.
  Node boundaryOf(const Binding& binding) const { return levels_[binding.level + 1].node; }
  /// Makes each of them capture the binding, and returns its index in the captures of the innermost.
  uint32_t capture(const Binding& binding, zir::Access access = zir::Access::value);

 private:
  struct Level {
    Node node;
    std::vector<zir::Capture> captures;
  };

  uint32_t level() const { return static_cast<uint32_t>(levels_.size() - 1); }
  void push(Binding binding, Symbol& symbol);
  void pop() {
    bindings_.back().symbol->binding = bindings_.back().hidden;
    bindings_.pop_back();
  }
  bool reportShadowedPrimitive(Spelling name);
  [[noreturn]] void failShadowing(const Binding& local, const Symbol& symbol);
  void checkUse(const Binding& local) const;

  Symbols& symbols_;
  Errors& errors_;
  std::vector<Binding> bindings_;
  /// The first binding of the innermost block.
  size_t blockStart_ = 0;
  std::vector<Level> levels_;
};

}  // namespace kzig::astgen
