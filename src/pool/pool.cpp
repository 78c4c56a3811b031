#include "pool/pool.h"

#include "pool/layout.h"
#include "pool/tables.h"

namespace kzig {

Pool::Pool(const Target& forTarget, NameTable& nameTable)
    : target(forTarget), names(nameTable), tables_(std::make_unique<Tables>(*this)) {
  Tables& tables = *tables_;
  const auto named = [&](TypeNode* node, std::string_view text) {
    node->name = name(text);
    return Type(node);
  };

  TypeNode* typeNode = tables.newType(TypeKind::type, kComptimeOnlyLayout);
  typeNode->type = typeNode;
  typeType = named(typeNode, "type");
  voidType = named(tables.newType(TypeKind::void_, kOneValueLayout), "void");
  noreturnType = named(tables.newType(TypeKind::noreturn, kNoValuesLayout), "noreturn");
  undefinedType = named(tables.newType(TypeKind::undefined, kComptimeOnlyLayout), "@TypeOf(undefined)");
  nullType = named(tables.newType(TypeKind::null, kComptimeOnlyLayout), "@TypeOf(null)");
  enumLiteralType = named(tables.newType(TypeKind::enum_literal, kComptimeOnlyLayout), "@EnumLiteral()");
  unknownType = named(tables.newType(TypeKind::unknown, {}), "anytype");
  comptimeInt = named(tables.newType(TypeKind::comptime_int, kComptimeOnlyLayout), "comptime_int");
  comptimeFloat = named(tables.newType(TypeKind::comptime_float, kComptimeOnlyLayout), "comptime_float");
  anyopaque = containerType(TypeKind::opaque, name("anyopaque"), {}, ContainerLayout::automatic);

  usize = named(tables.newIntType(target.usizeBits(), false), "usize");
  isize = named(tables.newIntType(target.usizeBits(), true), "isize");
  u1 = intType(1, false);
  u8 = intType(8, false);
  u16 = intType(16, false);
  u32 = intType(32, false);
  u64 = intType(64, false);
  i32 = intType(32, true);

  TypeNode* boolNode = tables.newType(TypeKind::bool_, u1.layout());
  boolNode->bits = 1;
  boolNode->related = u1;
  boolType = named(boolNode, "bool");
  anyerror = named(tables.newErrorSetType({.isAny = true}), "anyerror");

  stringType = pointerType({.child = u8, .form = PointerForm::slice, .isConst = true});
  terminatedStringType =
      pointerType({.child = u8, .sentinel = integer(u8, 0), .form = PointerForm::slice, .isConst = true});

  voidValue = Value(tables.newNode<ValueNode>(ValueKind::unit, voidType));
  falseValue = integer(boolType, 0);
  trueValue = integer(boolType, 1);
  nullLiteral = null(nullType);
  undefinedLiteral = undefined(undefinedType);
}

Pool::~Pool() = default;

Function& Pool::newFunction() {
  Function& function = *arena.make(Function());
  function.index = tables_->functionCount++;
  return function;
}

Global& Pool::newGlobal() {
  Global& global = *arena.make(Global());
  global.index = tables_->globalCount++;
  return global;
}

uint32_t Pool::errorCode(Name errorName) {
  std::vector<uint32_t>& codes = tables_->errorCodes;
  if (errorName.id() >= codes.size()) codes.resize(errorName.id() + 1);
  uint32_t& code = codes[errorName.id()];
  if (code == 0) {
    tables_->errorNames.push_back(errorName);
    code = tables_->errorNames.size();
  }
  return code;
}

std::span<const Name> Pool::errorNames() const { return tables_->errorNames; }

}  // namespace kzig
