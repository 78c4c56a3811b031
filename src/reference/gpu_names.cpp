#include "reference/gpu_names.h"

#include <fmt/core.h>

#include <optional>

#include "support/failure.h"
#include "support/files.h"
#include "support/split_join.h"
#include "syntax/literal.h"
#include "syntax/tree.h"

namespace kzig::reference {
namespace {

using syntax::Node;
using syntax::NodeKind;
using syntax::Token;
using syntax::TokenKind;

/// A parsed file of the module.
class LibraryFile {
 public:
  explicit LibraryFile(const std::string& path) : source_(path, readFile(path)) {
    std::vector<Diagnostic> errors;
    tree_ = syntax::parse(source_, syntax::Mode::zig, errors);
    if (tree_ == nullptr) throw Failure(std::move(errors));
  }

  const syntax::Tree& tree() const { return *tree_; }

  std::span<const Node> members(Node container = Node::root) const {
    return tree_->list(tree_->get<syntax::Container>(container).members);
  }

  bool isDeclaration(Node member) const {
    return tree_->kind(member) == NodeKind::variable || tree_->kind(member) == NodeKind::fn_decl;
  }

  std::string_view nameOf(Node declaration) const { return tree_->text(tree_->mainToken(declaration) + 1); }

  Node find(std::string_view name) const {
    for (const Node member : members()) {
      if (isDeclaration(member) && nameOf(member) == name) return member;
    }
    throw Failure(fmt::format("'{}' does not declare '{}'", source_.path(), name));
  }

  std::string_view text(Token first, Token last) const {
    return source_.text().substr(tree_->start(first), tree_->end(last) - tree_->start(first));
  }

  std::string_view text(Node node) const { return text(tree_->firstToken(node), tree_->lastToken(node)); }

  /// The path of the file that an expression stands for: an `@import`, or a constant that holds one.
  std::optional<std::string> importedBy(Node node) const {
    if (tree_->kind(node) == NodeKind::identifier) {
      for (const Node member : members()) {
        if (tree_->kind(member) == NodeKind::variable && nameOf(member) == text(node)) {
          return importedBy(tree_->get<syntax::Variable>(member).value);
        }
      }
    }
    if (tree_->kind(node) != NodeKind::builtin_call || tree_->text(tree_->mainToken(node)) != "@import")
      return {};
    std::string path;
    syntax::decodeString(text(tree_->list(tree_->get<syntax::Call>(node).arguments).front()), path);
    if (!path.ends_with(".zig")) return {};
    return joinPath(directoryOf(source_.path()), path);
  }

 private:
  SourceFile source_;
  std::unique_ptr<syntax::Tree> tree_;
};

/// Such as `enum { a, b }`.
std::string containerSummary(const LibraryFile& file, Node container) {
  std::vector<std::string_view> fields;
  for (const Node member : file.members(container)) {
    if (file.tree().kind(member) == NodeKind::field) fields.push_back(file.text(member));
  }
  return fmt::format("{} {{ {} }}", file.tree().text(file.tree().mainToken(container)), join(fields, ", "));
}

void addFile(const std::string& path, const std::string& prefix, std::vector<GpuName>& names);

/// Follows a declaration that only passes on one of another file.
void addDeclaration(const LibraryFile& file, Node declaration, const std::string& name,
                    std::vector<GpuName>& names) {
  const syntax::Tree& tree = file.tree();
  if (tree.kind(declaration) == NodeKind::fn_decl) {
    const Token parenthesis = tree.mainToken(declaration) + 2;
    names.push_back({name, name + std::string(file.text(parenthesis, tree.lastToken(declaration)))});
    return;
  }
  const Node value = tree.get<syntax::Variable>(declaration).value;
  if (const auto path = file.importedBy(value)) {
    names.push_back({name, fmt::format("{} = struct {{ ... }}", name)});
    // A file with a capital is a type, and one entry describes all of it.
    if (std::islower(fileNameOf(*path).front()) != 0) addFile(*path, name, names);
    return;
  }
  if (tree.kind(value) == NodeKind::field_access) {
    if (const auto path = file.importedBy(tree.operand(value))) {
      const LibraryFile other(*path);
      addDeclaration(other, other.find(tree.text(tree.lastToken(value))), name, names);
      return;
    }
  }
  const bool isContainer = tree.kind(value) == NodeKind::container;
  const std::string shown = isContainer ? containerSummary(file, value) : std::string(file.text(value));
  names.push_back({name, fmt::format("{} = {}", name, shown)});
}

void addFile(const std::string& path, const std::string& prefix, std::vector<GpuName>& names) {
  const LibraryFile file(path);
  for (const Node member : file.members()) {
    if (!file.isDeclaration(member) || !file.tree().hasModifier(member, TokenKind::kw_pub)) continue;
    addDeclaration(file, member, fmt::format("{}.{}", prefix, file.nameOf(member)), names);
  }
}

}  // namespace

std::vector<GpuName> readGpuNames(const std::string& modules) {
  std::vector<GpuName> names;
  addFile(joinPath(modules, "gpu.zig"), "gpu", names);
  return names;
}

}  // namespace kzig::reference
