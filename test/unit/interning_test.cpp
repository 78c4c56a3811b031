#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "support/arena.h"
#include "support/intern_table.h"
#include "support/name.h"

namespace kzig {
namespace {

TEST_CASE("an arena aligns its objects and never moves them") {
  Arena arena;
  std::vector<uint64_t*> words;
  for (uint64_t number = 0; number < 100'000; ++number) {
    arena.make('x');
    words.push_back(arena.make(number));
  }
  size_t intact = 0;
  for (uint64_t number = 0; number < words.size(); ++number) {
    if (reinterpret_cast<uintptr_t>(words[number]) % alignof(uint64_t) == 0 && *words[number] == number)
      ++intact;
  }
  CHECK(intact == words.size());
}

TEST_CASE("an arena holds an array larger than its chunks, and copies of text") {
  Arena arena;
  std::string text = "kernel";
  const std::string_view copy = arena.copyText(text);
  text[0] = 'K';
  const std::span<uint32_t> large = arena.array<uint32_t>(4'000'000);
  CHECK(large.front() == 0);
  CHECK(large.back() == 0);
  CHECK(copy == "kernel");
  CHECK(arena.copyText("").empty());
}

TEST_CASE("names are equal exactly when their bytes are") {
  NameTable names;
  const Name first = names.intern("a");
  const Name withNul = names.intern(std::string_view("a\0b", 3));
  CHECK(first == names.intern(std::string("a")));
  CHECK(first != withNul);
  CHECK(withNul.text().size() == 3);
  CHECK(withNul.id() == first.id() + 1);
  CHECK(names.intern("") != Name());
}

TEST_CASE("an intern table tells apart nodes whose hashes collide, while it grows") {
  Arena arena;
  InternTable<int> table;
  const auto intern = [&](int number) {
    return table.intern(
        number % 7, [&](int node) { return node == number; }, [&] { return arena.make(number); });
  };
  std::vector<int*> first;
  std::vector<int*> second;
  for (std::vector<int*>* nodes : {&first, &second}) {
    for (int number = 0; number < 600; ++number) nodes->push_back(intern(number));
  }
  CHECK(first == second);
  CHECK(*second[599] == 599);
  CHECK(table.find(0, [](int node) { return node == 700; }) == nullptr);
}

}  // namespace
}  // namespace kzig
