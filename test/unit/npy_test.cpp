#include "arrays/npy.h"

#include <catch2/catch.hpp>

#include "support/failure.h"

namespace kzig::arrays {
namespace {

using Catch::Matchers::Contains;

std::string fileWith(std::string_view header, std::string_view data, char version = 1) {
  std::string file = {'\x93', 'N', 'U', 'M', 'P', 'Y', version, 0, static_cast<char>(header.size()), 0};
  if (version != 1) file.append(2, '\0');
  return file.append(header).append(data);
}

std::string headerWith(const std::string& dtype, const std::string& shape,
                       const std::string& isFortran = "False") {
  return "{'descr': " + dtype + ", 'fortran_order': " + isFortran + ", 'shape': " + shape + ", }  \n";
}

TEST_CASE("every version of the format is read") {
  const char version = GENERATE(1, 2, 3);
  const Array array = decodeNpy(fileWith(headerWith("'<u2'", "(2,)"), "abcd", version));
  CHECK(nameOf(array.dtype) == "uint16");
  CHECK(array.shape == ArrayShape{2});
  CHECK(array.bytes == "abcd");
}

TEST_CASE("a header may be spelled as any writer would") {
  const Array array = decodeNpy(fileWith(R"({"shape":(1L,2L),"fortran_order":False,"descr":"u1"})", "ab"));
  CHECK(array.shape == ArrayShape{1, 2});
}

TEST_CASE("Fortran order becomes C order") {
  CHECK(decodeNpy(fileWith(headerWith("'|u1'", "(2, 3, 2)", "True"), "agciekbhdjfl")).bytes ==
        "abcdefghijkl");
  CHECK(decodeNpy(fileWith(headerWith("'|u1'", "()", "True"), "a")).bytes == "a");
  CHECK(decodeNpy(fileWith(headerWith("'|u1'", "(0, 3)", "True"), "")).bytes.empty());
}

TEST_CASE("each big-endian word is swapped, and nothing else") {
  const std::string dtype =
      "[('a', '>u2', (2,)), ('', '|V2'), ('b', [('c', '>c8'), ('d', '<u2')]), ('e', '>S2')]";
  const Array array = decodeNpy(fileWith(headerWith(dtype, "()"), "badcefjihgnmlkopqr"));
  CHECK(array.bytes == "abcdefghijklmnopqr");
  CHECK_THAT(encodeNpy(array),
             Contains("[('a', '<u2', (2,)), ('', '|V2'), ('b', [('c', '<c8'), ('d', '<u2')])"));
}

TEST_CASE("a written file is aligned, has the oldest version that serves, and reads back") {
  const auto roundTrip = [](const std::string& name, char version) {
    const Array array = {{.size = 1, .fields = {{name, {'u', 1}}}}, {3}, "abc"};
    const std::string file = encodeNpy(array);
    CHECK(file[6] == version);
    CHECK((file.size() - 3) % 64 == 0);
    CHECK(decodeNpy(file).dtype.fields[0].name == name);
  };
  roundTrip("'plain'", 1);
  roundTrip("'" + std::string(70000, 'n') + "'", 2);
  roundTrip("'\u03c0'", 3);
}

TEST_CASE("names in old versions are Latin-1") {
  CHECK(decodeNpy(fileWith(headerWith("[('\xe9', '|u1')]", "()"), "a")).dtype.fields[0].name == "'\u00e9'");
}

TEST_CASE("a file cut anywhere is refused") {
  const std::string file = fileWith(headerWith("'<u2'", "(2,)"), "abcd");
  for (size_t size = 0; size < file.size(); ++size) CHECK_THROWS_AS(decodeNpy(file.substr(0, size)), Failure);
}

TEST_CASE("what is wrong with a file is named") {
  const auto decode = [](const std::string& dtype, const std::string& shape) {
    decodeNpy(fileWith(headerWith(dtype, shape), "ab"));
  };
  CHECK_THROWS_WITH(decode("'|O'", "(2,)"), Contains("pickled"));
  CHECK_THROWS_WITH(decode("[('a', '|O')]", "(2,)"), Contains("pickled"));
  CHECK_THROWS_WITH(decode("'<f3'", "(2,)"), R"(the file has the unknown dtype "<f3")");
  CHECK_THROWS_WITH(decode("7", "(2,)"), "the file's header has no valid dtype");
  CHECK_THROWS_WITH(decode("'|u1'", "(x,)"), Contains("no valid shape"));
  CHECK_THROWS_WITH(decode("'|u1'", "(1,)"), Contains("too long"));
  CHECK_THROWS_WITH(decode("'|u1'", "(4294967296, 4294967296)"), Contains("too large"));
  CHECK_THROWS_WITH(decodeNpy(fileWith(std::string(100, '('), "")), Contains("no valid dictionary"));
  CHECK_THROWS_WITH(decodeNpy(fileWith("{}", "", 4)),
                    "the file has .npy version 4.0; expected 1.0, 2.0 or 3.0");
  CHECK_THROWS_WITH(decodeNpy(fileWith("{}", "").substr(0, 9)), "the file is truncated within its header");
  CHECK_THROWS_WITH(decodeNpy("PK\3\4"), "the file is an .npz archive, not a single .npy array");
}

}  // namespace
}  // namespace kzig::arrays
