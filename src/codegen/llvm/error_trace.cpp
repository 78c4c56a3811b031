/// The error return trace, which Zig functions hand to each other as a hidden last argument.

#include "codegen/llvm/instructions.h"

namespace kzig::codegen {
namespace {

/// How many returns a trace remembers.
constexpr uint64_t kTraceLength = 32;

/// An empty trace on the stack, for a function that is entered from outside Zig.
IrValue startTrace(Frame& frame) {
  Pool& pool = frame.unit.pool;
  const Type type = frame.unit.program.errorTracePointer.child();
  const auto fieldNamed = [&](std::string_view name) {
    return type.part(type.container().fieldNamed(pool.name(name)).value_or(0));
  };
  const Place trace = temporary(frame, type);
  const Place addresses = temporary(frame, pool.arrayType(kTraceLength, pool.usize));

  Builder& entry = frame.allocas;
  IrType word = entry.intType(pool.usize.bits());
  const Part list = fieldNamed("instruction_addresses");
  entry.store(constantOf(word, 0), entry.at(trace, fieldNamed("index").offset));
  entry.store(addresses.pointer, entry.at(trace, list.offset + list.type.part(Type::kPointerPart).offset));
  entry.store(constantOf(word, kTraceLength),
              entry.at(trace, list.offset + list.type.part(Type::kLengthPart).offset));
  return trace.pointer;
}

}  // namespace

IrValue errorTraceOf(Frame& frame) {
  if (frame.errorTrace == nullptr) {
    frame.errorTrace = frame.abi.takesErrorTrace ? frame.arguments.back().leaves[0] : startTrace(frame);
  }
  return frame.errorTrace;
}

}  // namespace kzig::codegen
