#include <catch2/catch.hpp>
#include <string>

#include "astgen/astgen.h"
#include "zir/stored.h"

namespace kzig::zir {
namespace {

const SourceFile kSource("test.zig", R"(
const other = @import("other.zig");
const Mode = enum(u3) { slow, fast, _ };
extern "c" fn write(text: [*:0]const u8, ...) c_int;
pub fn List(comptime T: type, limit: usize) type {
    return struct {
        items: [limit]T align(8) = @splat(0x1234567890abcdef1234567890abcdef1234),
        fn sum(list: *const @This(), mode: Mode) error{ Empty, Odd }!f32 {
            var only_in_a_body: f32 = 1.5e-300;
            for (list.items, 0..) |item, at| only_in_a_body += switch (mode) {
                .slow, .fast => try other.weigh(.{ .item = item, .at = at }, "text"),
                _ => return error.Odd,
            };
            return asm volatile ("mov" : [out] "=r" (-> f32) : [in] "r" (only_in_a_body));
        }
    };
}
)");

struct Lowered {
  std::vector<Diagnostic> errors;
  NameTable names;
  std::unique_ptr<syntax::Tree> tree = syntax::parse(kSource, syntax::Mode::zig, errors);
  std::unique_ptr<File> file = astgen::lower(*tree, names, errors);
};

TEST_CASE("ZIR is the same after it is stored and loaded") {
  const Lowered original;
  REQUIRE(original.errors.empty());
  NameTable names;
  const auto loaded = load(SharedBytes(store(*original.file)), *original.tree, names);
  CHECK(print(*loaded) == print(*original.file));
  REQUIRE(loaded->imports.size() == 1);
  CHECK(loaded->imports[0].path == "other.zig");
}

TEST_CASE("A stored routine is read once, when it is first asked for") {
  const Lowered original;
  NameTable names;
  const auto loaded = load(SharedBytes(store(*original.file)), *original.tree, names);
  const Routine& routine = loaded->root->decls.back().routine;
  const uint32_t namesBefore = names.size();
  const Inst* insts = loaded->instsOf(routine);
  CHECK(names.size() > namesBefore);
  CHECK(loaded->instsOf(routine) == insts);
}

TEST_CASE("A stored tree lowers as its original does") {
  Lowered original;
  const auto tree = syntax::Tree::load(SharedBytes(original.tree->store()), kSource);
  CHECK(print(*astgen::lower(*tree, original.names, original.errors)) == print(*original.file));
}

}  // namespace
}  // namespace kzig::zir
