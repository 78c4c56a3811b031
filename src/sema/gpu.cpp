#include "sema/gpu.h"

#include "sema/emit.h"
#include "sema/error.h"
#include "sema/evaluate.h"
#include "sema/handlers.h"

namespace kzig::sema {

namespace {

constexpr uint64_t kDimensions = 3;

void requireGpu(const Block& block) {
  const Target& target = block.pool.target;
  if (target.isGpu()) return;
  fail(block, block.here(), "builtin only available on GPU targets; targeted architecture is {}",
       target.archName());
}

}  // namespace

Result analyzeWorkItem(Block& block, const zir::Builtin& inst) {
  requireGpu(block);
  Pool& pool = block.pool;
  const uint64_t dimension =
      evaluateDefined(block, inst.arguments[0], pool.u32, "work group dimension index must be comptime-known")
          .toU64();
  requireRuntime(block, {});

  air::Op op = air::Op::work_item_id;
  if (block.op() == zir::Op::work_group_size) op = air::Op::work_group_size;
  if (block.op() == zir::Op::work_group_id) op = air::Op::work_group_id;
  if (dimension >= kDimensions) return pool.integer(pool.u32, op == air::Op::work_group_size ? 1 : 0);
  return emit(block, op, pool.u32, {}, {.number = dimension});
}

bool isGpuPrimitive(const Function& function) { return function.external.name.text().starts_with("kzig."); }

Result emitGpuPrimitive(Block& block, const Function& function, std::span<const Operand> arguments) {
  requireGpu(block);
  Pool& pool = block.pool;
  const Name name = function.external.name;
  const auto constant = [&](size_t index) {
    return requireKnown(block, arguments[index], "this argument of a primitive must be comptime-known")
        .toU64();
  };
  if (name == "kzig.barrier") return emit(block, air::Op::barrier, pool.voidType);
  if (name == "kzig.wave_size") return emit(block, air::Op::wave_size, pool.u32);
  if (name == "kzig.wave_id") return emit(block, air::Op::wave_id, pool.u32);
  if (name == "kzig.lane_id") return emit(block, air::Op::lane_id, pool.u32);
  if (name == "kzig.ballot") return emit(block, air::Op::ballot, pool.u64, {arguments[0].ref});
  if (name == "kzig.work_group_count") {
    return emit(block, air::Op::work_group_count, pool.u32, {}, {.number = constant(0)});
  }
  if (name == "kzig.wave_shuffle") {
    return emit(block, air::Op::wave_shuffle, pool.u32, {arguments[1].ref, arguments[2].ref},
                {.laneChoice = static_cast<air::LaneChoice>(constant(0))});
  }
  fail(block, block.here(), "kzig has no primitive named '{}'", name);
}

}  // namespace kzig::sema
