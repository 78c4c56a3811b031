// The bytes are the file's records, field by field in the order of shapes.def, then the texts of its names,
// then the offset of those. A name is its number among them. A routine's instructions follow their length in
// bytes, by which the reader skips them.

#include "zir/stored.h"

#include <cstring>
#include <unordered_map>

#include "support/bug.h"
#include "zir/fields.h"

namespace kzig::zir {
namespace {

constexpr uint32_t kNoName = UINT32_MAX;
constexpr unsigned kBigIntBase = 16;

template <typename T>
concept HasFields = requires(T shape) { visitFields(shape, [](std::string_view, auto&) {}); };

class Writer {
 public:
  std::string file(const File& file) && {
    write(file.root);
    writeAll(file.constants);
    writeAll(file.bigInts);
    writeAll(file.floats);
    writeAll(file.imports);

    const uint32_t namesAt = bytes_.size();
    writeAll(texts_);
    write(namesAt);
    return std::move(bytes_);
  }

 private:
  template <typename T>
  void write(const T& value) {
    if constexpr (kIsList<T>) {
      writeAll(value);
    } else if constexpr (std::is_pointer_v<T>) {
      write(value != nullptr);
      if (value != nullptr) write(*value);
    } else if constexpr (HasFields<T>) {
      visitFields(value, [&](std::string_view, const auto& field) { write(field); });
    } else {
      static_assert(std::has_unique_object_representations_v<T>);
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  }

  template <typename Range>
  void writeAll(const Range& items) {
    write(static_cast<uint32_t>(items.size()));
    for (const auto& item : items) write(item);
  }

  void write(std::string_view text) {
    write(static_cast<uint32_t>(text.size()));
    bytes_ += text;
  }

  void write(Name name) {
    if (!name) return write(kNoName);
    const auto [entry, isNew] = numbers_.try_emplace(name, texts_.size());
    if (isNew) texts_.push_back(name.text());
    write(entry->second);
  }

  void write(const BigInt& number) { write(std::string_view(toText(number, kBigIntBase))); }

  void write(const Constant& constant) {
    write(constant.kind);
    write(constant.number);
    write(constant.name);
  }

  void write(const Import& import) {
    write(import.path);
    write(import.node);
  }

  void write(const Routine& routine) {
    write(routine.size);
    const size_t lengthAt = bytes_.size();
    write(uint32_t{0});
    for (const Inst& inst : std::span(routine.insts, routine.size)) {
      write(inst.op());
      write(inst.node());
      write(inst.next());
      visitShapeOf(inst.op(), [&]<typename Shape>(std::type_identity<Shape>) { write(inst.as<Shape>()); });
    }
    const uint32_t length = bytes_.size() - lengthAt - sizeof(uint32_t);
    std::memcpy(&bytes_[lengthAt], &length, sizeof length);
  }

  std::string bytes_;
  std::unordered_map<Name, uint32_t, Name::Hash> numbers_;
  std::vector<std::string_view> texts_;
};

}  // namespace

/// Reads a file's records at once, but for its routines, which it reads on demand.
class StoredRoutines {
 public:
  StoredRoutines(SharedBytes bytes, NameTable& names, Arena& arena)
      : owner_(std::move(bytes)), table_(names), arena_(arena) {
    at_ = bytes_.size() - sizeof(uint32_t);
    at_ = next<uint32_t>();
    readAll(texts_);
    names_.resize(texts_.size());
  }

  void readRecords(File& file) {
    at_ = 0;
    read(file.root);
    readAll(file.constants);
    readAll(file.bigInts);
    readAll(file.floats);
    readAll(file.imports);
  }

  const Inst* readInsts(const Routine& routine) {
    at_ = routine.storedAt;
    auto* insts = static_cast<Inst*>(arena_.allocate(routine.size * sizeof(Inst), alignof(Inst)));
    for (uint32_t index = 0; index < routine.size; ++index) {
      const auto op = next<Op>();
      const auto node = next<syntax::Node>();
      Inst* inst = new (insts + index) Inst(op, node, next<uint32_t>());
      visitShapeOf(op, [&]<typename Shape>(std::type_identity<Shape>) { inst->set(next<Shape>(), arena_); });
    }
    return insts;
  }

 private:
  const char* take(size_t size) {
    invariant(size <= bytes_.size() - at_, "stored ZIR ends early");
    return bytes_.data() + std::exchange(at_, at_ + size);
  }

  template <typename T>
  T next() {
    T value = {};
    read(value);
    return value;
  }

  template <typename T>
  void read(T& value) {
    if constexpr (kIsList<T>) {
      const auto items = arena_.array<typename T::value_type>(next<uint32_t>());
      for (auto& item : items) read(item);
      value = items;
    } else if constexpr (std::is_pointer_v<T>) {
      if (next<bool>()) value = arena_.make(next<std::remove_const_t<std::remove_pointer_t<T>>>());
    } else if constexpr (HasFields<T>) {
      visitFields(value, [&](std::string_view, auto& field) { read(field); });
    } else {
      std::memcpy(static_cast<void*>(&value), take(sizeof value), sizeof value);
    }
  }

  template <typename T>
  void readAll(std::vector<T>& items) {
    items.resize(next<uint32_t>());
    for (T& item : items) read(item);
  }

  void read(std::string_view& text) {
    const auto size = next<uint32_t>();
    text = {take(size), size};
  }

  void read(Name& name) {
    const auto number = next<uint32_t>();
    if (number == kNoName) return;
    if (!names_[number]) names_[number] = table_.intern(texts_[number]);
    name = names_[number];
  }

  void read(BigInt& number) {
    const std::optional<BigInt> parsed = BigInt::parse(next<std::string_view>(), kBigIntBase);
    if (!parsed) bug("a stored literal is no number");
    number = *parsed;
  }

  void read(Constant& constant) {
    read(constant.kind);
    read(constant.number);
    read(constant.name);
  }

  void read(Import& import) {
    read(import.path);
    read(import.node);
  }

  void read(Routine& routine) {
    read(routine.size);
    const auto length = next<uint32_t>();
    routine.storedAt = at_;
    take(length);
  }

  const SharedBytes owner_;
  const std::string_view bytes_ = owner_.view();
  size_t at_ = 0;
  NameTable& table_;
  Arena& arena_;
  std::vector<std::string_view> texts_;
  /// Those of `texts_` that have been interned.
  std::vector<Name> names_;
};

const Inst* File::load(const Routine& routine) const {
  return stored != nullptr ? stored->readInsts(routine) : nullptr;
}

std::string store(const File& file) { return Writer().file(file); }

std::unique_ptr<File> load(SharedBytes bytes, const syntax::Tree& tree, NameTable& names) {
  auto file = std::make_unique<File>();
  file->tree = &tree;
  file->stored = std::make_shared<StoredRoutines>(std::move(bytes), names, file->arena);
  file->stored->readRecords(*file);
  return file;
}

}  // namespace kzig::zir
