// Structs, unions, enums, opaque types and tuples.

#include <algorithm>

#include "astgen/lowering.h"
#include "support/format.h"

namespace kzig::astgen {

using zir::ContainerForm;
using zir::ContainerKind;

namespace {

constexpr Ref kResultType = zir::Routine::kResultType;
constexpr const char* kComptimeFieldNeedsValue = "comptime field without default initialization value";

bool isField(const syntax::Tree& tree, Node member) { return tree.kind(member) == NodeKind::field; }

/// The first field with no name, which makes a struct a tuple; or `Node::none`.
Node findTupleField(const syntax::Tree& tree, std::span<const Node> members) {
  const auto found = std::ranges::find_if(members, [&](Node member) {
    return isField(tree, member) && tree.get<syntax::Field>(member).name == Token::none;
  });
  return found == members.end() ? Node::none : *found;
}

zir::Field lowerTupleField(Context& cx, Node node, Ref tuple) {
  const auto field = cx.tree.get<syntax::Field>(node);
  const Token main = cx.tree.mainToken(node);
  const Token comptime = cx.tree.modifier(node, TokenKind::kw_comptime);
  if (field.name != Token::none) cx.errors.fail(main, "tuple field has a name");
  if (field.alignment != Node::none) cx.errors.fail(main, "tuple field has alignment");
  if (field.value != Node::none && comptime == Token::none) {
    cx.errors.fail(main, "non-comptime tuple field has default initialization value");
  }
  if (field.value == Node::none && comptime != Token::none)
    cx.errors.fail(comptime, kComptimeFieldNeedsValue);
  return {.type = lowerTypeBody(cx, field.type),
          .value = lowerComptimeBody(cx, field.value, tuple),
          .node = node,
          .isComptime = comptime != Token::none};
}

Ref lowerTuple(Context& cx, Node node, Node firstUnnamed) {
  const auto source = cx.tree.get<syntax::Container>(node);
  if (cx.tree.firstToken(node) != cx.tree.mainToken(node)) {
    cx.errors.fail(node, fmt::format("{} tuples are not supported", cx.tree.kind(cx.tree.firstToken(node))));
  }
  if (source.argument != Node::none)
    cx.errors.fail(source.argument, "tuple does not support backing integer type");

  const std::span<const Node> members = cx.tree.list(source.members);
  const std::span<zir::Field> fields = cx.makeList<zir::Field>(members.size());
  const Ref tuple = cx.open(Op::tuple_type, node);
  for (size_t i = 0; i < members.size(); ++i) {
    if (!isField(cx.tree, members[i])) {
      cx.errors.report(members[i], "tuple declarations cannot contain declarations")
          .note(firstUnnamed, "tuple field here")
          .raise();
    }
    fields[i] = lowerTupleField(cx, members[i], tuple);
  }
  return cx.close(tuple, zir::TupleType{fields});
}

/// Lowers one container that has a namespace.
class ContainerLowering {
 public:
  ContainerLowering(Context& cx, Node node, zir::TypeName name)
      : cx_(cx),
        node_(node),
        source_(cx.tree.get<syntax::Container>(node)),
        members_(cx.tree.list(source_.members)) {
    result_.node = node;
    result_.typeName = name;
    result_.makesTag = source_.hasInferredTag;
    if (node == Node::root) return;

    keyword_ = cx.tree.kind(cx.tree.mainToken(node));
    if (keyword_ == TokenKind::kw_union) result_.kind = ContainerKind::union_;
    if (keyword_ == TokenKind::kw_enum) result_.kind = ContainerKind::enum_;
    if (keyword_ == TokenKind::kw_opaque) result_.kind = ContainerKind::opaque;
    if (cx.tree.hasModifier(node, TokenKind::kw_extern)) result_.form = ContainerForm::extern_;
    if (cx.tree.hasModifier(node, TokenKind::kw_packed)) result_.form = ContainerForm::packed;
  }

  zir::Container run() {
    checkHeader();
    const Scopes::Container scope(cx_.scopes, node_);
    const std::span<zir::Decl> decls = cx_.makeList<zir::Decl>(declareMembers());
    RoutineBuilder routine(cx_, node_);
    result_.argument = lowerTypeBody(cx_, source_.argument);

    const std::span<zir::Field> fields = cx_.makeList<zir::Field>(members_.size() - decls.size());
    size_t fieldCount = 0;
    size_t declCount = 0;
    for (const Node member : members_) {
      if (!isField(cx_.tree, member)) {
        decls[declCount++] = lowerOrSkip(member);
      } else if (!readNonExhaustiveMark(member, fieldCount + 1 == fields.size())) {
        fields[fieldCount++] = lowerField(member);
      }
    }
    result_.decls = decls;
    result_.fields = fields.first(fieldCount);
    result_.routine = routine.finish();
    result_.captures = cx_.file.arena.copy(scope.captures());
    return result_;
  }

 private:
  /// `extern` or `packed`, if the form is not automatic.
  Token formKeyword() const { return cx_.tree.firstToken(node_); }

  void checkHeader() const {
    const bool hasArgument = source_.argument != Node::none;
    if (result_.kind == ContainerKind::struct_ && hasArgument && result_.form != ContainerForm::packed) {
      cx_.errors.fail(source_.argument, "non-packed struct does not support backing integer type");
    }
    if (result_.form == ContainerForm::automatic) return;
    if (result_.kind == ContainerKind::enum_) {
      cx_.errors.fail(
          formKeyword(),
          "enums do not support 'packed' or 'extern'; instead provide an explicit integer tag type");
    }
    if (result_.kind == ContainerKind::opaque)
      cx_.errors.fail(formKeyword(), "opaque types do not support 'packed' or 'extern'");
    if (result_.kind != ContainerKind::union_) return;

    const std::string message =
        fmt::format("{} union does not support enum tag type", cx_.tree.kind(formKeyword()));
    if (source_.hasInferredTag) cx_.errors.fail(cx_.tree.mainToken(node_) + 2, message);
    if (hasArgument && result_.form == ContainerForm::extern_) cx_.errors.fail(source_.argument, message);
  }

  /// The field, with a lone identifier read as its name and not as its type.
  syntax::Field readField(Node node) const {
    auto field = cx_.tree.get<syntax::Field>(node);
    if (field.name == Token::none && cx_.tree.kind(field.type) == NodeKind::identifier) {
      field.name = cx_.tree.mainToken(std::exchange(field.type, Node::none));
    }
    return field;
  }

  Token nameOf(Node member) const {
    const Token next = cx_.tree.mainToken(member) + 1;
    switch (cx_.tree.kind(member)) {
      case NodeKind::field: return readField(member).name;
      case NodeKind::test_decl: return cx_.tree.get<syntax::Test>(member).name;
      default: return cx_.tree.kind(next) == TokenKind::identifier ? next : Token::none;
    }
  }

  /// Brings the declarations into scope, reports duplicates, and counts the members that are not fields.
  size_t declareMembers() {
    std::vector<Spelling> names;
    std::vector<Spelling> tests;
    std::vector<Spelling> declTests;
    uint32_t declCount = 0;
    for (const Node member : members_) {
      const uint32_t index = isField(cx_.tree, member) ? 0 : declCount++;
      const Token token = nameOf(member);
      if (token == Token::none) continue;
      if (cx_.tree.kind(token) == TokenKind::string) {
        tests.push_back({&cx_.symbols.string(token), token});
        continue;
      }
      const Spelling name{&cx_.symbols.identifier(token), token};
      const bool isTest = cx_.tree.kind(member) == NodeKind::test_decl;
      (isTest ? declTests : names).push_back(name);
      if (!isTest && !isField(cx_.tree, member)) cx_.scopes.declareMember(name, member, index);
    }
    reportDuplicates(names, fmt::format("{} member name", keyword_), "name");
    reportDuplicates(tests, "test name", "test");
    reportDuplicates(declTests, "decltest", "decltest");
    return declCount;
  }

  void reportDuplicates(std::span<const Spelling> list, std::string_view what,
                        std::string_view shortly) const {
    for (const std::vector<Spelling>& group : cx_.symbols.findDuplicates(list)) {
      cx_.errors.report(group.front().token,
                        fmt::format("duplicate {} '{}'", what, group.front().symbol->name));
      for (const Spelling& again : std::span(group).subspan(1)) {
        cx_.errors.note(again.token, fmt::format("duplicate {} here", shortly));
      }
      cx_.errors.note(node_, fmt::format("{} declared here", keyword_));
    }
  }

  /// An error in one declaration does not keep the others from being checked.
  zir::Decl lowerOrSkip(Node member) {
    try {
      return lowerDeclaration(cx_, member);
    } catch (const Abandon&) {
      return {};
    }
  }

  /// True if the field is the `_` of an enum.
  bool readNonExhaustiveMark(Node node, bool isLast) {
    if (result_.kind != ContainerKind::enum_ || !isUnderscore(cx_, cx_.tree.get<syntax::Field>(node).type))
      return false;
    const syntax::Field field = readField(node);
    checkEnumField(node, field);
    if (field.value != Node::none) {
      cx_.errors.fail(field.value,
                      "'_' is used to mark an enum as non-exhaustive and cannot be assigned a value");
    }
    if (!isLast) cx_.errors.fail(node, "'_' field of non-exhaustive enum must be last");
    if (source_.argument == Node::none) {
      cx_.errors.report(node_, "non-exhaustive enum missing integer tag type")
          .note(node, "marked non-exhaustive here")
          .raise();
    }
    result_.isNonExhaustive = true;
    return true;
  }

  zir::Field lowerField(Node node) {
    const syntax::Field field = readField(node);
    switch (result_.kind) {
      case ContainerKind::struct_: checkStructField(node, field); break;
      case ContainerKind::union_: checkUnionField(node, field); break;
      case ContainerKind::enum_: checkEnumField(node, field); break;
      case ContainerKind::opaque: cx_.errors.fail(node, "opaque types cannot have fields");
    }
    if (field.alignment != Node::none && result_.form == ContainerForm::packed) {
      cx_.errors.fail(field.alignment,
                      fmt::format("unable to override alignment of packed {} fields", keyword_));
    }
    if (field.value != Node::none && result_.kind != ContainerKind::struct_) checkTagValue(field.value);
    return {cx_.symbols.identifier(field.name).name,
            lowerTypeBody(cx_, field.type),
            lowerComptimeBody(cx_, field.alignment, kResultType),
            lowerComptimeBody(cx_, field.value, kResultType),
            node,
            cx_.tree.hasModifier(node, TokenKind::kw_comptime)};
  }

  void checkStructField(Node node, const syntax::Field& field) const {
    const Token comptime = cx_.tree.modifier(node, TokenKind::kw_comptime);
    if (comptime == Token::none) return;
    if (result_.form != ContainerForm::automatic) {
      cx_.errors.fail(
          comptime, fmt::format("{} struct fields cannot be marked comptime", cx_.tree.kind(formKeyword())));
    }
    if (field.value == Node::none) cx_.errors.fail(comptime, kComptimeFieldNeedsValue);
  }

  /// The rules that the fields of enums and unions share.
  void checkTagField(Node node, const syntax::Field& field) const {
    if (const Token comptime = cx_.tree.modifier(node, TokenKind::kw_comptime); comptime != Token::none) {
      cx_.errors.fail(comptime, fmt::format("{} fields cannot be marked comptime", keyword_));
    }
    if (field.name == Token::none)
      cx_.errors.fail(cx_.tree.mainToken(node), fmt::format("{} field missing name", keyword_));
  }

  void checkUnionField(Node node, const syntax::Field& field) const {
    checkTagField(node, field);
    const bool isTagged = source_.hasInferredTag ||
                          (source_.argument != Node::none && result_.form == ContainerForm::automatic);
    if (field.type == Node::none && !isTagged) cx_.errors.fail(node, "union field missing type");
  }

  void checkEnumField(Node node, const syntax::Field& field) const {
    checkTagField(node, field);
    if (field.type != Node::none) {
      cx_.errors.report(field.type, "enum fields do not have types")
          .note(node_, "consider 'union(enum)' here to make it a tagged union")
          .raise();
    }
    if (field.alignment != Node::none) cx_.errors.fail(field.alignment, "enum fields cannot be aligned");
  }

  void checkTagValue(Node value) const {
    const bool isUnion = result_.kind == ContainerKind::union_;
    if (source_.argument == Node::none) {
      cx_.errors.report(node_, fmt::format("explicitly valued {} missing integer tag type",
                                           isUnion ? "tagged union" : "enum"));
    } else if (isUnion && !source_.hasInferredTag) {
      cx_.errors.report(node_, "explicitly valued tagged union requires inferred enum tag type");
    } else {
      return;
    }
    cx_.errors.note(value, "tag value specified here").raise();
  }

  Context& cx_;
  Node node_;
  syntax::Container source_;
  std::span<const Node> members_;
  TokenKind keyword_ = TokenKind::kw_struct;
  zir::Container result_;
};

std::span<const Node> membersOf(const syntax::Tree& tree, Node container) {
  return tree.list(tree.get<syntax::Container>(container).members);
}

}  // namespace

zir::Container lowerRoot(Context& cx) {
  const Node unnamed = findTupleField(cx.tree, membersOf(cx.tree, Node::root));
  if (unnamed != Node::none) cx.errors.fail(unnamed, "file cannot be a tuple");
  return ContainerLowering(cx, Node::root, {}).run();
}

Ref lowerContainer(Context& cx, Node node, zir::TypeName name) {
  if (cx.tree.kind(cx.tree.mainToken(node)) == TokenKind::kw_struct) {
    const Node unnamed = findTupleField(cx.tree, membersOf(cx.tree, node));
    if (unnamed != Node::none) return lowerTuple(cx, node, unnamed);
  }
  return cx.emit(Op::container, node, ContainerLowering(cx, node, name).run());
}

}  // namespace kzig::astgen
