#include "codegen/c/image.h"

#include <algorithm>

#include "codegen/c/constants.h"
#include "codegen/c/unit.h"
#include "codegen/stored_parts.h"
#include "support/split_join.h"

namespace kzig::codegen::c {
namespace {

constexpr size_t kLongestLine = 100;
/// Fewer zeros than this are written out, rather than ending a run of bytes.
constexpr uint64_t kShortGap = 16;

/// An array of consecutive scalars of one C type, or of bytes.
struct Run {
  std::string type = "u8";
  uint64_t count = 0;
  /// The bytes, less any zeros at the end; or the initialisers.
  std::string content = {};
  bool isBytes = true;
  size_t lineStart = 0;

  std::string initializer() const { return isBytes ? stringLiteral(content) : "{" + content + "}"; }
};

class ImageWriter {
 public:
  explicit ImageWriter(Unit& unit) : unit_(unit) {}

  /// Offsets only grow from one call to the next.
  void add(Value value, uint64_t offset) {
    const Type type = value.type();
    if (isBlank(value)) return;
    if (isScalar(type)) return addScalar(value, offset, 1);
    if (type.isVector() && !hasWholeLanes(type)) return addPackedLanes(value, offset);
    if (type.isArrayOrVector()) return addElements(value, offset);
    for (const StoredPart& part : storedParts(unit_.pool, value)) add(part.value, offset + part.offset);
  }

  Image finish(uint64_t size, std::string_view name) {
    skipTo(std::max<uint64_t>(size, 1));
    if (runs_.size() == 1) {
      const Run& run = runs_.front();
      return {"", fmt::format("{} {}[{}]", run.type, name, run.count), run.initializer(), holdsAddresses_};
    }
    std::string members;
    std::vector<std::string> initializers;
    for (const Run& run : runs_) {
      members += fmt::format(" {} m{}[{}];", run.type, initializers.size(), run.count);
      initializers.push_back(run.initializer());
    }
    return {fmt::format("struct KZ_PACKED {} {{{} }};\n", name, members), fmt::format("struct {0} {0}", name),
            "{" + join(initializers, runs_.size() > 4 ? ",\n    " : ", ") + "}", holdsAddresses_};
  }

 private:
  static bool isBlank(Value value) {
    return value.isUndefined() || value.type().size() == 0 ||
           value.type().typeClass() == TypeClass::comptime_only;
  }

  /// Whether all its bytes can be zero. It looks no deeper than is cheap.
  static bool isZero(Value value) {
    if (const Value element = value.repeated()) {
      return isZero(element) && (!value.type().sentinel() || isZero(value.type().sentinel()));
    }
    if (value.kind() == ValueKind::aggregate)
      return !value.bytes() && std::ranges::all_of(value.parts(), isZero);
    return isBlank(value) || value.isNull() || (value.kind() == ValueKind::integer && value.toInt().isZero());
  }

  void skipTo(uint64_t offset) {
    if (offset == end_) return;
    if (runs_.empty() || !runs_.back().isBytes) runs_.emplace_back();
    runs_.back().count += offset - end_;
    end_ = offset;
  }

  void addBytes(std::string_view bytes, uint64_t offset) {
    skipTo(offset);
    if (runs_.empty() || !runs_.back().isBytes ||
        runs_.back().count - runs_.back().content.size() >= kShortGap) {
      runs_.emplace_back();
    }
    Run& run = runs_.back();
    run.content.resize(run.count);
    run.content += bytes;
    run.count += bytes.size();
    end_ += bytes.size();
  }

  void addNumber(const BigInt& number, uint64_t size, uint64_t offset) {
    std::string bytes(size, '\0');
    number.toBytes({reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()});
    addBytes(bytes, offset);
  }

  void addScalar(Value value, uint64_t offset, uint64_t count) {
    const Type type = value.type();
    const bool isBytes =
        type.isFloat() ? !Scalars::isPlainFloat(value.toFloat()) : type.size() > kNativeBits / 8;
    if (isBytes) {
      const BigInt bits = type.isFloat() ? unit_.pool.toBits(value) : value.toInt();
      for (uint64_t index = 0; index < count; ++index)
        addNumber(bits, type.size(), offset + index * type.size());
      return;
    }
    skipTo(offset);
    const std::string& name = unit_.types.name(type);
    if (runs_.empty() || runs_.back().isBytes || runs_.back().type != name) {
      runs_.push_back({.type = name, .isBytes = false});
    }
    Run& run = runs_.back();
    const bool endsLine = run.content.size() - run.lineStart > kLongestLine;
    if (endsLine) run.lineStart = run.content.size();
    if (run.count != 0) run.content += endsLine ? ",\n    " : ", ";
    if (count > 1) run.content += fmt::format("[{} ... {}] = ", run.count, run.count + count - 1);
    run.content += bare(literal(unit_, value));
    run.count += count;
    end_ += count * type.size();
    holdsAddresses_ |= type.isAddress();
  }

  void addPackedLanes(Value vector, uint64_t offset) {
    const Type type = vector.type();
    BigInt bits;
    for (uint64_t index = 0; index < type.length(); ++index) {
      const Value lane = unit_.pool.part(vector, index);
      if (!lane.isUndefined()) bits |= unit_.pool.toBits(lane) << (index * type.child().bitSize());
    }
    addNumber(bits, type.size(), offset);
  }

  void addElements(Value array, uint64_t offset) {
    const Type type = array.type();
    const uint64_t stride = type.child().size();
    const Value element = array.repeated();
    if (element && isZero(element)) {
      skipTo(offset + type.length() * stride);
    } else if (const std::optional<std::string_view> bytes = array.bytes()) {
      addBytes(*bytes, offset);
    } else if (element && isScalar(type.child())) {
      addScalar(element, offset, type.length());
    } else {
      for (uint64_t index = 0; index < type.length(); ++index) {
        add(unit_.pool.part(array, index), offset + index * stride);
      }
    }
    if (type.sentinel() && !isZero(type.sentinel())) add(type.sentinel(), offset + type.length() * stride);
  }

  Unit& unit_;
  std::vector<Run> runs_;
  uint64_t end_ = 0;
  bool holdsAddresses_ = false;
};

}  // namespace

Image writeImage(Unit& unit, Value value, std::string_view name) {
  ImageWriter writer(unit);
  writer.add(value, 0);
  return writer.finish(value.type().size(), name);
}

}  // namespace kzig::codegen::c
