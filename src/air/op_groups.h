#pragma once

/// Groups of instructions that several files treat together. A switch over a group needs no `default`, so the
/// C++ compiler names each one that lacks a new member.

#include "air/air.h"

namespace kzig::air {

#define KZIG_MEMBER(name) name = static_cast<uint8_t>(Op::name)

enum class ComparisonOp : uint8_t {
  KZIG_MEMBER(cmp_eq),
  KZIG_MEMBER(cmp_ne),
  KZIG_MEMBER(cmp_lt),
  KZIG_MEMBER(cmp_le),
  KZIG_MEMBER(cmp_gt),
  KZIG_MEMBER(cmp_ge),
};

enum class TranscendentalOp : uint8_t {
  KZIG_MEMBER(sin),
  KZIG_MEMBER(cos),
  KZIG_MEMBER(tan),
  KZIG_MEMBER(exp),
  KZIG_MEMBER(exp2),
  KZIG_MEMBER(log),
  KZIG_MEMBER(log2),
  KZIG_MEMBER(log10),
};

/// Those that transfer control, and have more to check than their row of `ops.def` says.
enum class TransferOp : uint8_t {
  KZIG_MEMBER(br),
  KZIG_MEMBER(repeat),
  KZIG_MEMBER(dispatch),
  KZIG_MEMBER(cond_br),
  KZIG_MEMBER(guard),
  KZIG_MEMBER(switch_br),
  KZIG_MEMBER(call),
  KZIG_MEMBER(ret),
};

/// Those that may have memory in which an operand can be built in place.
enum class ReceiverOp : uint8_t {
  KZIG_MEMBER(aggregate),
  KZIG_MEMBER(union_init),
  KZIG_MEMBER(wrap_payload),
  KZIG_MEMBER(retype),
  KZIG_MEMBER(br),
  KZIG_MEMBER(ret),
  KZIG_MEMBER(store),
};

/// What each kind of processor does in its own way, if at all.
enum class MachineOp : uint8_t {
  KZIG_MEMBER(prefetch),
  KZIG_MEMBER(return_address),
  KZIG_MEMBER(frame_address),
  KZIG_MEMBER(va_start),
  KZIG_MEMBER(va_arg),
  KZIG_MEMBER(va_copy),
  KZIG_MEMBER(va_end),
};

/// What only GPUs do.
enum class GpuOp : uint8_t {
  KZIG_MEMBER(work_item_id),
  KZIG_MEMBER(work_group_size),
  KZIG_MEMBER(work_group_id),
  KZIG_MEMBER(work_group_count),
  KZIG_MEMBER(wave_size),
  KZIG_MEMBER(wave_id),
  KZIG_MEMBER(lane_id),
  KZIG_MEMBER(barrier),
  KZIG_MEMBER(wave_barrier),
  KZIG_MEMBER(tune),
  KZIG_MEMBER(ballot),
  KZIG_MEMBER(wave_shuffle),
  KZIG_MEMBER(wave_reduce),
  KZIG_MEMBER(wave_scan),
  KZIG_MEMBER(dynamic_shared),
  KZIG_MEMBER(dynamic_shared_size),
  KZIG_MEMBER(has_status),
  KZIG_MEMBER(user_site),
  KZIG_MEMBER(halt),
};

#undef KZIG_MEMBER

/// An instruction outside the group matches no case.
template <typename Group>
constexpr Group within(Op op) {
  return static_cast<Group>(op);
}

}  // namespace kzig::air
