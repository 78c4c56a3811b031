#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "air/air.h"

namespace kzig::codegen::c {

/// The variables of one C function. A temporary holds one result after another, as each dies.
class Locals {
 public:
  /// For each temporary, the result that it holds on the path being written, or null. It may be shorter than
  /// the list of temporaries.
  using Owners = std::vector<const air::Inst*>;

  /// A variable that is never reused. `name` and `alignment` may be empty and 0.
  std::string reserve(std::string_view type, std::string_view name = {}, uint32_t alignment = 0);

  /// A free temporary, which then holds the result of `inst`.
  std::string acquire(const std::string& type, const air::Inst& inst);
  /// Does nothing if no temporary holds that result.
  void release(const air::Inst& inst);

  const Owners& owners() const { return owners_; }
  /// Goes back to another path.
  void restore(Owners owners);
  /// Where two paths join, a result is alive only if it is on both.
  static void merge(Owners& into, const Owners& other);

  std::string declarations() const;

 private:
  struct Group {
    std::string type;
    std::vector<uint32_t> temporaries;
  };

  std::vector<Group> groups_;
  std::unordered_map<const air::Inst*, uint32_t> temporaryOf_;
  Owners owners_;
  std::string reserved_;
  uint32_t reservedCount_ = 0;
};

}  // namespace kzig::codegen::c
