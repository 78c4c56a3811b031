/// The walk over a function's instructions.

#include <algorithm>

#include "air/op_info.h"
#include "codegen/c/instructions.h"
#include "codegen/refusal.h"
#include "support/activity.h"
#include "support/bug.h"
#include "support/failure.h"

namespace kzig::codegen::c {
namespace {

using air::Inst;
using air::Op;

// NOLINTNEXTLINE(readability-function-size): one row for each instruction.
void emitInstruction(Frame& frame, const Inst& inst) {
  switch (inst.op) {
    case Op::arg: return frame.defineFixed(inst, frame.parameters[inst.detail.number]);
    case Op::alloc: return emitAlloc(frame, inst);
    case Op::value_address: return emitValueAddress(frame, inst);
    case Op::load: return emitLoad(frame, inst);
    case Op::store: return emitStore(frame, inst);
    case Op::part_ptr: return emitPartPointer(frame, inst);
    case Op::parent_ptr: return emitParentPointer(frame, inst);
    case Op::ptr_add: return emitPointerStep(frame, inst, kAdd);
    case Op::ptr_sub: return emitPointerStep(frame, inst, kSub);
    case Op::memcpy:
    case Op::memmove: return emitCopy(frame, inst);
    case Op::memset: return emitMemset(frame, inst);
    case Op::prefetch: return emitPrefetch(frame, inst);

    case Op::atomic_load: return emitAtomicLoad(frame, inst);
    case Op::atomic_store: return emitAtomicStore(frame, inst);
    case Op::atomic_rmw: return emitAtomicRmw(frame, inst);
    case Op::cmpxchg: return emitCompareExchange(frame, inst);
    case Op::fence: return emitFence(frame, inst);

    case Op::aggregate: return emitAggregate(frame, inst);
    case Op::union_init: return emitUnionInit(frame, inst);
    case Op::splat: return emitSplat(frame, inst);
    case Op::extract: return emitExtract(frame, inst);
    case Op::array_element: return emitArrayElement(frame, inst);
    case Op::insert_lane: return emitInsertLane(frame, inst);
    case Op::wrap_payload: return emitWrapPayload(frame, inst);
    case Op::wrap_error: return emitWrapError(frame, inst);
    case Op::is_null:
    case Op::is_error: return emitLacksPayload(frame, inst);
    case Op::is_null_at:
    case Op::is_error_at: return emitLacksPayloadAt(frame, inst);
    case Op::mark_payload: return emitMarkPayload(frame, inst);

    case Op::add:
    case Op::add_wrap: return emitBinary(frame, inst, kAdd);
    case Op::sub:
    case Op::sub_wrap: return emitBinary(frame, inst, kSub);
    case Op::mul:
    case Op::mul_wrap: return emitBinary(frame, inst, kMul);
    case Op::add_sat: return emitSaturating(frame, inst, kAdd);
    case Op::sub_sat: return emitSaturating(frame, inst, kSub);
    case Op::mul_sat: return emitSaturating(frame, inst, kMul);
    case Op::add_checked: return emitChecked(frame, inst, kAdd);
    case Op::sub_checked: return emitChecked(frame, inst, kSub);
    case Op::mul_checked: return emitChecked(frame, inst, kMul);
    case Op::add_overflows: return emitOverflows(frame, inst, kAdd);
    case Op::sub_overflows: return emitOverflows(frame, inst, kSub);
    case Op::mul_overflows: return emitOverflows(frame, inst, kMul);
    case Op::div:
    case Op::div_exact: return emitBinary(frame, inst, kDiv);
    case Op::rem: return emitBinary(frame, inst, kRem);
    case Op::min: return emitBinary(frame, inst, kMin);
    case Op::max: return emitBinary(frame, inst, kMax);
    case Op::abs: return emitAbs(frame, inst);
    case Op::negate: return emitNegate(frame, inst);
    case Op::mul_add:
    case Op::sqrt:
    case Op::sin:
    case Op::cos:
    case Op::tan:
    case Op::exp:
    case Op::exp2:
    case Op::log:
    case Op::log2:
    case Op::log10:
    case Op::floor:
    case Op::ceil:
    case Op::trunc:
    case Op::round: return emitFloatFunction(frame, inst);

    case Op::bit_and: return emitBinary(frame, inst, kAnd);
    case Op::bit_or: return emitBinary(frame, inst, kOr);
    case Op::bit_xor: return emitBinary(frame, inst, kXor);
    case Op::bit_not: return emitBitNot(frame, inst);
    case Op::shl:
    case Op::shl_sat:
    case Op::shr: return emitShift(frame, inst);
    case Op::clz:
    case Op::ctz:
    case Op::pop_count: return emitBitCount(frame, inst);
    case Op::byte_swap:
    case Op::bit_reverse: return emitReverse(frame, inst);

    case Op::cmp_eq: return emitCompare(frame, inst, "==");
    case Op::cmp_ne: return emitCompare(frame, inst, "!=");
    case Op::cmp_lt: return emitCompare(frame, inst, "<");
    case Op::cmp_le: return emitCompare(frame, inst, "<=");
    case Op::cmp_gt: return emitCompare(frame, inst, ">");
    case Op::cmp_ge: return emitCompare(frame, inst, ">=");
    case Op::select: return emitSelect(frame, inst);
    case Op::shuffle: return emitShuffle(frame, inst);
    case Op::reduce: return emitReduce(frame, inst);

    case Op::int_cast:
    case Op::float_cast:
    case Op::int_from_float:
    case Op::float_from_int: return emitNumberCast(frame, inst);
    case Op::int_from_ptr:
    case Op::ptr_from_int:
    case Op::address_space_cast: return emitAddressCast(frame, inst);
    case Op::retype: return emitRetype(frame, inst);
    case Op::bit_cast: return emitBitCast(frame, inst);
    case Op::repack: return emitRepack(frame, inst);

    case Op::tag_name: return emitTagName(frame, inst);
    case Op::error_name: return emitErrorName(frame, inst);
    case Op::is_error_code: return emitIsErrorCode(frame, inst);

    case Op::block: return emitBlock(frame, inst);
    case Op::loop: return emitLoop(frame, inst);
    case Op::br:
    case Op::repeat:
    case Op::dispatch: return emitJump(frame, inst);
    case Op::cond_br: return emitCondBr(frame, inst);
    case Op::guard: return emitExitIf(frame, inst, fmt::format("(!{})", frame.operand(inst.operands[0])));
    case Op::switch_br: return emitSwitch(frame, inst);
    case Op::call: return emitCall(frame, inst);
    case Op::ret: return emitRet(frame, inst);
    case Op::unreachable:
      // A naked function may hold nothing but assembly.
      if (frame.signature.convention.kind == CallingConvention::Kind::naked) return;
      return frame.out.line("__builtin_unreachable();");
    case Op::trap: return frame.out.line("__builtin_trap();");
    case Op::breakpoint: return frame.out.line("KZ_BREAKPOINT();");

    case Op::assembly: return emitAssembly(frame, inst);
    case Op::return_address: return frame.define(inst, "(u64)__builtin_return_address(0)");
    case Op::frame_address: return frame.define(inst, "(u64)__builtin_frame_address(0)");
    case Op::error_trace: return frame.defineFixed(inst, errorTraceOf(frame));
    case Op::thread_local_address: return frame.defineFixed(inst, frame.operand(inst.operands[0]));
    case Op::va_start: return emitVaStart(frame, inst);
    case Op::va_arg: return emitVaArg(frame, inst);
    case Op::va_copy: return emitVaCopy(frame, inst);
    case Op::va_end: return emitVaEnd(frame, inst);
    case Op::debug_value: return;

    case Op::wasm_memory_size:
    case Op::wasm_memory_grow: bug("a wasm instruction reached the C back end");

    case Op::work_item_id:
    case Op::work_group_size:
    case Op::work_group_id:
    case Op::work_group_count:
    case Op::wave_size:
    case Op::wave_id:
    case Op::lane_id:
    case Op::barrier:
    case Op::wave_barrier:
    case Op::tune:
    case Op::ballot:
    case Op::wave_reduce:
    case Op::wave_scan:
    case Op::dynamic_shared:
    case Op::dynamic_shared_size:
    case Op::user_site:
    case Op::halt:
    case Op::has_status:
    case Op::bound_bytes:
    case Op::wave_shuffle: bug("a GPU instruction reached the C back end");
  }
}

/// Whether `user` is written as one statement or expression that reads its first operand once, before it
/// changes anything.
bool readsFirstOperandOnce(const Inst& user) {
  constexpr std::array kOps = {Op::load,    Op::store,         Op::part_ptr, Op::ptr_add,
                               Op::extract, Op::array_element, Op::is_null,  Op::is_error,
                               Op::cond_br, Op::guard,         Op::br,       Op::ret};
  return std::ranges::count(kOps, user.op) != 0 && !user.operands[0].type().isVector();
}

/// Whether the result of `inst` can be written as part of `next`, its only user.
bool foldsInto(const Frame& frame, const Inst& inst, const Inst& next) {
  return readsFirstOperandOnce(next) && next.operands[0].inst() == &inst &&
         frame.liveness.operandDies(next, 0) && !air::hasEffect(inst) && !frame.liveness.isAddressTaken(inst);
}

}  // namespace

void emitBody(Frame& frame, const air::Body& body) {
  const auto isKept = [&](const Inst* inst) { return !frame.liveness.isRemovable(*inst); };
  const auto end = body.insts.end();
  for (auto next = std::find_if(body.insts.begin(), end, isKept); next != end;) {
    const Inst& inst = **next;
    next = std::find_if(next + 1, end, isKept);
    frame.folded = next != end && foldsInto(frame, inst, **next) ? &inst : nullptr;
    try {
      if (air::hasEffect(inst) || inst.type.hasRuntimeBits()) emitInstruction(frame, inst);
    } catch (const Failure& failure) {
      rethrowAt(inst.origin, failure);
    }
    frame.releaseOperands(inst);
    if (frame.liveness.isUnused(inst)) frame.locals.release(inst);
  }
}

std::string writeFunction(Unit& unit, const air::Code& code) {
  const Activity activity("generating code for", code.function->name.text());
  Frame frame(unit, code);
  emitBody(frame, code.body);
  return fmt::format(
      "\nstatic {}{} {{\n{}{}{}}}\n", frame.hasTailCall ? "KZ_TAIL_CALLER " : "",
      unit.types.prototype(frame.signature, unit.symbols.nameOf(*code.function), frame.parameters),
      frame.locals.declarations(), frame.prologue.text(), frame.out.text());
}

}  // namespace kzig::codegen::c
