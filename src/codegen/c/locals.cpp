#include "codegen/c/locals.h"

#include <algorithm>

#include "codegen/c/text.h"
#include "support/split_join.h"

namespace kzig::codegen::c {
namespace {

std::string temporaryName(uint32_t temporary) { return fmt::format("t{}", temporary); }

}  // namespace

std::string Locals::reserve(std::string_view type, std::string_view name, uint32_t alignment) {
  std::string variable = identifier(name.empty() ? "local" : name, std::to_string(reservedCount_++));
  reserved_ += fmt::format("  {} {}{};\n", type, variable,
                           alignment != 0 ? fmt::format(" KZ_ALIGN({})", alignment) : "");
  return variable;
}

std::string Locals::acquire(const std::string& type, const air::Inst& inst) {
  auto group = std::ranges::find(groups_, type, &Group::type);
  if (group == groups_.end()) group = groups_.insert(group, {type, {}});
  std::vector<uint32_t>& candidates = group->temporaries;
  auto free =
      std::ranges::find_if(candidates, [&](uint32_t temporary) { return owners_[temporary] == nullptr; });
  if (free == candidates.end()) {
    free = candidates.insert(free, owners_.size());
    owners_.emplace_back();
  }
  owners_[*free] = &inst;
  temporaryOf_[&inst] = *free;
  return temporaryName(*free);
}

void Locals::release(const air::Inst& inst) {
  const auto found = temporaryOf_.find(&inst);
  if (found != temporaryOf_.end() && owners_[found->second] == &inst) owners_[found->second] = nullptr;
}

void Locals::restore(Owners owners) {
  owners.resize(owners_.size());
  owners_ = std::move(owners);
}

void Locals::merge(Owners& into, const Owners& other) {
  for (size_t temporary = 0; temporary < into.size(); ++temporary) {
    if (into[temporary] != other[temporary]) into[temporary] = nullptr;
  }
}

std::string Locals::declarations() const {
  std::string text = reserved_;
  for (const Group& group : groups_) {
    std::vector<std::string> names;
    std::ranges::transform(group.temporaries, std::back_inserter(names), temporaryName);
    text += fmt::format("  {} {};\n", group.type, join(names, ", "));
  }
  return text;
}

}  // namespace kzig::codegen::c
