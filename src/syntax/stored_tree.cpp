// A stored tree is its arrays, each after its length and padded to whole words. They are used where they lie.

#include "support/bug.h"
#include "support/rounding.h"
#include "syntax/tree.h"

namespace kzig::syntax {
namespace {

using Word = uint32_t;

template <typename T>
void append(std::string& bytes, std::span<const T> items) {
  bytes.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
  bytes.resize(roundUp(bytes.size(), sizeof(Word)));
}

template <typename T>
std::span<const T> take(std::string_view& bytes, size_t count) {
  static_assert(alignof(T) <= alignof(Word));
  const std::span items(reinterpret_cast<const T*>(bytes.data()), count);
  const size_t size = roundUp(items.size_bytes(), sizeof(Word));
  invariant(size <= bytes.size(), "a stored tree ends early");
  bytes.remove_prefix(size);
  return items;
}

}  // namespace

std::string Tree::store() const {
  std::string bytes;
  visitArrays(*this, [&]<typename T>(std::span<const T> array) {
    const auto length = static_cast<Word>(array.size());
    append<Word>(bytes, {&length, 1});
    append(bytes, array);
  });
  return bytes;
}

std::unique_ptr<Tree> Tree::load(SharedBytes stored, const SourceFile& source) {
  std::string_view bytes = stored.view();
  invariant(reinterpret_cast<uintptr_t>(bytes.data()) % alignof(Word) == 0, "a stored tree is not aligned");
  std::unique_ptr<Tree> tree(new Tree(source, std::move(stored)));
  visitArrays(*tree, [&]<typename T>(std::span<const T>& array) {
    const Word length = take<Word>(bytes, 1).front();
    array = take<T>(bytes, length);
  });
  return tree;
}

}  // namespace kzig::syntax
