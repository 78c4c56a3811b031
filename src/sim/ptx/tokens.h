#pragma once

#include <cstdint>
#include <string_view>

namespace kzig::sim::ptx {

struct Token {
  enum class Kind : uint8_t { end, word, dotted, number, string, punctuation };

  Kind kind = Kind::end;
  /// With its dot or its quotes.
  std::string_view text = {};
  uint32_t line = 1;
};

/// Reads PTX one token ahead. What fails throws a `Failure` that gives the line.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  const Token& peek() const { return next_; }
  bool isAt(std::string_view text) const { return next_.text == text; }
  bool isAt(Token::Kind kind) const { return next_.kind == kind; }

  Token take();
  /// Takes the next token if it is this.
  bool take(std::string_view text);
  void expect(std::string_view text);
  /// `what` names the kind in a message.
  std::string_view expect(Token::Kind kind, std::string_view what);
  [[noreturn]] void failToFind(std::string_view what) const;

  /// From the start of `first` to the end of the last token taken.
  std::string_view textSince(const Token& first) const { return {first.text.data(), takenEnd_}; }

  /// Counts one level of braces or parentheses for as long as it lives.
  class Nesting {
   public:
    explicit Nesting(Tokens& tokens);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --tokens_.depth_; }

   private:
    Tokens& tokens_;
  };

 private:
  Token scan();
  void skipBlanks();
  std::string_view advance(size_t length);

  std::string_view rest_;
  uint32_t line_ = 1;
  uint32_t depth_ = 0;
  const char* takenEnd_ = nullptr;
  Token next_;
};

}  // namespace kzig::sim::ptx
