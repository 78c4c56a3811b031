#pragma once

/// The LLVM IR from which SPIR-V, DXIL and WGSL are made, and the two passes that establish it. It is the
/// same for all: kzig itself lays out their memory, so none needs generic pointers or functions.
///
/// ## From the platform
///
/// Every pointer has 64 bits. Accesses state their true alignment. Atomics and fences have the sync scope
/// `workgroup`, `device` or none.
///
/// A kernel is a `void` function of convention `spir_kernel`, named as its entry point. A parameter is an
/// integer of 8, 16, 32 or 64 bits, a float, a pointer to `kGlobal` or `kConstant`, or else a pointer to
/// `kPrivate` with `byval` and `align`. Where they are one block, they are laid out in order, each at its
/// alignment. In a format with bindings, `buffers.h` marks the pointers.
///
/// A global is one of:
/// - `constant` with an initialiser, in `kGlobal` or `kConstant`;
/// - mutable with an initialiser, in `kGlobal`; the status block is one of these;
/// - in `kShared`, where its initialiser is ignored; `kDynamicShared` is the one that is only declared;
/// - on Vulkan, declared in `kStorageBuffer` or `kUniform` with `kBindingMetadata`, or in `kPushConstant`.
///   The last two kinds need a type of the right size.
///
/// Initialisers may have any type, and hold the addresses of globals of the first two kinds.
///
/// ## After `lowerCalls`
///
/// The kernels are the only functions with bodies, and nothing refers to a function but a direct call. The
/// address of a function has become `inttoptr` of a small number. Each `alloca` has a constant size, but
/// for the stack of a kernel with recursion, which has `kStackBytes`.
///
/// ## After `legalizeTypes`
///
/// A value is a pointer, `half`, `float`, `double`, or an integer of any width up to 64: the writer holds it
/// in 32 or 64 bits. There are no vectors and no aggregates, but for the result of a `cmpxchg`, whose only
/// users are `extractvalue`s. What is loaded, stored or updated atomically has 8, 16, 32 or 64 bits. The
/// types that an `alloca`, a `getelementptr` or a global names are free. So are constant expressions of
/// pointers and of such integers.
///
/// Every instruction on those types is allowed but `frem`, `va_arg`, `indirectbr` and those for exceptions.
/// A call is of a name in `calls`, or of one of these intrinsics:
/// - of any integer: `smin`, `smax`, `umin`, `umax`, `abs`;
/// - of `i32`: `ctpop`, `ctlz`, `cttz`, `bitreverse`;
/// - of any float: `fabs`, `sqrt`, `floor`, `ceil`, `trunc`, `rint`, `nearbyint`, `roundeven`, `fma`,
///   `fmuladd`, `minnum`, `maxnum`;
/// - of `float`, as the device's approximations: `sin`, `cos`, `tan`, `exp`, `exp2`, `log`, `log2`;
/// - `trap`, which stops the item without hanging its group.

#include <llvm-c/TargetMachine.h>

#include <string>
#include <string_view>

#include "abi/spirv.h"
#include "codegen/legalize/format.h"

namespace kzig::codegen::legalize {

using abi::Globals;

/// For both environments, since LLVM's passes take address space 0 as the generic one only with this.
inline constexpr std::string_view kTriple = "spirv64-unknown-vulkan1.3";
inline constexpr std::string_view kDataLayout = "e-i64:64-i128:128-n32:64-A5-G1";

/// LLVM's address spaces.
inline constexpr unsigned kGeneric = 0;
inline constexpr unsigned kGlobal = 1;
inline constexpr unsigned kShared = 3;
inline constexpr unsigned kConstant = 4;
inline constexpr unsigned kPrivate = 5;
inline constexpr unsigned kStorageBuffer = 11;
inline constexpr unsigned kUniform = 12;
inline constexpr unsigned kPushConstant = 13;

/// Whether a Vulkan host supplies the variables of this space.
constexpr bool isBound(unsigned space) { return space >= kStorageBuffer && space <= kPushConstant; }

/// SPIR-V's number for the scope of a wave. The smaller ones are the group and beyond.
inline constexpr uint32_t kSubgroupScope = 3;

/// On a kernel whose group size is fixed: `!{i32 x, i32 y, i32 z}`.
inline constexpr std::string_view kGroupSizeMetadata = "reqd_work_group_size";
/// On a buffer: `!{i32 set, i32 binding}`.
inline constexpr std::string_view kBindingMetadata = "kzig.binding";
/// On a function that may be recursive: `!{i32 site}`, where an overflow of the stack is reported.
inline constexpr std::string_view kSiteMetadata = "kzig.site";
/// On an atomic access: `!{i32 number}`. A failure about `blameNameOf(number)` gets that access's line.
inline constexpr std::string_view kBlameMetadata = "kzig.blame";
inline std::string blameNameOf(uint32_t number) { return "kzig.blame." + std::to_string(number); }
/// `void (i32 site, i32 stackBytes)`, which does not return. In a module without it, an overflow traps.
inline constexpr const char* kStackOverflowHandler = "kzig_stack_overflow";
/// The first byte of the shared memory that the launch sizes.
inline constexpr std::string_view kDynamicShared = "kzig.dynamic_shared";

/// The functions that stand for SPIR-V's own features. A name may go on with a dot and any suffix.
namespace calls {

/// `i32 (i32 dimension)`, for a constant below 3.
inline constexpr std::string_view kItemId = "llvm.spv.thread.id.in.group";
inline constexpr std::string_view kGroupId = "llvm.spv.group.id";
inline constexpr std::string_view kGroupSize = "llvm.spv.workgroup.size";
inline constexpr std::string_view kGroupCount = "llvm.spv.num.workgroups";
/// The platform's names for the first two in DXIL. The first pass gives them the usual ones.
inline constexpr std::string_view kDirect3dItemId = "llvm.dx.thread.id.in.group";
inline constexpr std::string_view kDirect3dGroupId = "llvm.dx.group.id";

/// `i32 ()`. A wave whose ballot is read has at most 64 lanes.
inline constexpr std::string_view kWaveSize = "llvm.spv.subgroup.size";
inline constexpr std::string_view kWaveId = "llvm.spv.subgroup.id";
inline constexpr std::string_view kLaneId = "llvm.spv.subgroup.local.invocation.id";
inline constexpr std::string_view kDynamicSharedBytes = "kzig.spirv.dynamic_shared_bytes";
inline constexpr std::string_view kStackBytes = "kzig.spirv.stack_bytes";

/// `void ()`, convergent. Waits for the group, and orders its shared and global memory.
inline constexpr std::string_view kBarrier = "kzig.spirv.barrier";
/// `i64 (i1)`, convergent.
inline constexpr std::string_view kBallot = "kzig.spirv.ballot";
/// `i32 (i32 value, i32 lane)`, convergent. The result is undefined if the wave has no such lane.
inline constexpr std::string_view kShuffle = "kzig.spirv.shuffle";

/// `void ()`. Ends the item after a panic. Only the simulator tells it from `trap`, which `legalizeTypes`
/// makes of it.
inline constexpr std::string_view kHalt = "kzig.spirv.halt";

/// `i1 ()`. Whether the status block may be touched. On Vulkan it may not if the host gives no address for
/// it, or if the kernel has no parameters and uses a bound buffer or a push constant variable.
inline constexpr std::string_view kHasStatus = "kzig.spirv.has_status";

/// `void (i32 execution, i32 memory, i32 semantics)`, convergent, with SPIR-V's numbers as constants.
inline constexpr std::string_view kControlBarrier = "kzig.spirv.control_barrier";
/// `void (i32 memory, i32 semantics)`, likewise.
inline constexpr std::string_view kMemoryBarrier = "kzig.spirv.memory_barrier";
/// `T (i32 id, T default)` with constants, for `i1`, a float, or an integer of 8, 16, 32 or 64 bits.
inline constexpr std::string_view kSpecConstant = "kzig.spirv.spec_constant";
/// `i32 (ptr)`. The bytes from a pointer into one `kStorageBuffer` global to the end of what is bound there.
inline constexpr std::string_view kBufferBytes = "kzig.spirv.buffer_bytes";

}  // namespace calls

/// What matters more in a kernel that is too large to have a copy of a function for each call.
enum class Inlining : uint8_t { for_speed, for_size };

/// Turns indirect calls into switches and recursion into loops, and inlines everything into the kernels.
void lowerCalls(LLVMModuleRef module, LLVMTargetMachineRef machine, Inlining inlining);

/// Splits wide integers, vectors and aggregates, and expands the intrinsics and instructions that SPIR-V
/// lacks. `sroa` has run before it, and nothing that makes new types or intrinsics runs after it.
void legalizeTypes(LLVMModuleRef module, LLVMTargetMachineRef machine);

}  // namespace kzig::codegen::legalize
