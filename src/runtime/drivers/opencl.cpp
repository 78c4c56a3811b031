// Runs kernels through OpenCL. Buffers are shared virtual memory, the only kind whose address a host knows.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

#include "abi/parameters.h"
#include "runtime/drivers/opencl_api.h"
#include "runtime/drivers/spirv_adaptation.h"
#include "support/failure.h"

namespace kzig::runtime::drivers {
namespace opencl {
namespace {

/// A context of one device, with one queue.
struct Context {
  Context(const Api& entries, cl_device_id id)
      : api(entries),
        device(id),
        handle(make(api.clCreateContext, api.clReleaseContext, "open the device", nullptr, 1, &device,
                    nullptr, nullptr)),
        queue(make(api.clCreateCommandQueueWithProperties, api.clReleaseCommandQueue, "make a queue",
                   handle.get(), device, kQueueProperties.data())),
        isPocl(isPoclOnCpu(api, device)),
        gate(nullptr, api.clReleaseEvent) {}

  void start(cl_kernel kernel, const Grid& grid) {
    std::array<size_t, 3> groupSize = {};
    std::array<size_t, 3> items = {};
    for (size_t axis = 0; axis < items.size(); ++axis) {
      groupSize[axis] = grid.groupSize[axis];
      items[axis] = groupSize[axis] * grid.groups[axis];
    }
    const bool isGated = isPocl && started.empty();
    if (isGated) gate = make(api.clCreateUserEvent, api.clReleaseEvent, "make an event", handle.get());
    cl_event awaited = gate.get();
    cl_event event = nullptr;
    check(api.clEnqueueNDRangeKernel(queue.get(), kernel, items.size(), nullptr, items.data(),
                                     groupSize.data(), isGated ? 1 : 0, isGated ? &awaited : nullptr, &event),
          "start the kernel");
    started.emplace_back(event, api.clReleaseEvent);
  }

  /// Waits for the kernels that were started.
  Outcome settle() {
    const std::vector<Owned<cl_event>> events = std::exchange(started, {});
    if (events.empty()) return {};
    if (isPocl) check(api.clSetUserEventStatus(gate.get(), CL_COMPLETE), "start the kernels");
    cl_event last = events.back().get();
    cl_int status = api.clWaitForEvents(1, &last);
    cl_ulong nanoseconds = 0;
    for (const Owned<cl_event>& event : events) {
      const auto end =
          askNumber<cl_ulong>(api.clGetEventProfilingInfo, event.get(), CL_PROFILING_COMMAND_END);
      nanoseconds +=
          end - askNumber<cl_ulong>(api.clGetEventProfilingInfo, event.get(), CL_PROFILING_COMMAND_START);
      // A command that failed has no times. A driver need not pass its failure on to the later ones.
      if (end == 0 && status == CL_SUCCESS)
        status = askNumber<cl_int>(api.clGetEventInfo, event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    }
    if (status != CL_SUCCESS)
      return {.fault = Fault{"the kernel failed: " + causeOf(status)}, .isDeviceLost = true};
    return {static_cast<double>(nanoseconds) * 1e-9};
  }

  static constexpr std::array<cl_queue_properties, 3> kQueueProperties = {CL_QUEUE_PROPERTIES,
                                                                          CL_QUEUE_PROFILING_ENABLE, 0};

  const Api& api;
  cl_device_id device;
  Owned<cl_context> handle;
  Owned<cl_command_queue> queue;
  /// On a CPU. The first kernel of a batch then waits for `gate`, which `settle` opens. PoCL's threads would
  /// otherwise wake for each kernel, and contend with this one for the driver's locks.
  bool isPocl;
  Owned<cl_event> gate;
  /// Every live buffer, since a kernel may reach one through an address in memory.
  std::vector<void*> buffers;
  /// Counts the changes to that list.
  uint64_t revision = 0;
  /// Those of the kernels since the last `settle`.
  std::vector<Owned<cl_event>> started;
};

/// Shared virtual memory.
class Allocation {
 public:
  Allocation(Context& context, uint64_t size, cl_svm_mem_flags flags)
      : context_(context),
        start_(
            static_cast<char*>(context_.api.clSVMAlloc(context_.handle.get(), flags, paddedSize(size), 0))) {
    if (start_ == nullptr) check(CL_MEM_OBJECT_ALLOCATION_FAILURE, "allocate a buffer");
    context_.buffers.push_back(start_);
    ++context_.revision;
  }
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;

  ~Allocation() {
    std::erase(context_.buffers, start_);
    ++context_.revision;
    context_.api.clSVMFree(context_.handle.get(), start_);
  }

  char* start() const { return start_; }

 private:
  Context& context_;
  char* start_;
};

class FineGrainedBuffer final : public MappedBuffer {
 public:
  FineGrainedBuffer(Context& context, uint64_t size)
      : MappedBuffer(size), own_(context, size, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER) {
    std::memset(own_.start(), 0, size);
  }

  uint64_t address() const override { return reinterpret_cast<uintptr_t>(own_.start()); }

 private:
  char* start() const override { return own_.start(); }

  Allocation own_;
};

class OpenClBuffer final : public Buffer {
 public:
  OpenClBuffer(Context& context, uint64_t size)
      : Buffer(size), context_(context), own_(context, size, CL_MEM_READ_WRITE) {
    const uint64_t zero = 0;
    cl_command_queue queue = context_.queue.get();
    check(context_.api.clEnqueueSVMMemFill(queue, own_.start(), &zero, sizeof zero, paddedSize(size), 0,
                                           nullptr, nullptr),
          "clear a buffer");
    check(context_.api.clFinish(queue), "clear a buffer");
  }

  uint64_t address() const override { return reinterpret_cast<uintptr_t>(own_.start()); }

 private:
  void readAt(uint64_t offset, std::span<char> bytes) const override {
    copy(bytes.data(), own_.start() + offset, bytes.size());
  }
  void writeAt(uint64_t offset, std::span<const char> bytes) override {
    copy(own_.start() + offset, bytes.data(), bytes.size());
  }

  void copy(void* to, const void* from, size_t size) const {
    check(context_.api.clEnqueueSVMMemcpy(context_.queue.get(), CL_TRUE, to, from, size, 0, nullptr, nullptr),
          "copy a buffer");
  }

  Context& context_;
  Allocation own_;
};

class OpenClModule final : public SpirvModule {
 public:
  OpenClModule(DriverDevice& owner, Context& context, const abi::Image& image)
      : SpirvModule(owner, image, offersOf(context.api, context.device)),
        api_(context.api),
        context_(context),
        program_(build()) {}

 private:
  struct Kernel {
    Owned<cl_kernel> handle;
    /// Of the list of buffers that it was last told.
    uint64_t revision = 0;
    std::vector<abi::Slot> slots = {};
    /// The arguments that the driver has, which it keeps from launch to launch. Empty if they are not known.
    std::string parameters = {};
  };

  Owned<cl_program> build() const {
    const std::vector<uint32_t> code = specialize(words(), abi::kStackBytesId, stackBytes_);
    Owned<cl_program> program = make(api_.clCreateProgramWithIL, api_.clReleaseProgram, "load the module",
                                     context_.handle.get(), code.data(), std::span(code).size_bytes());
    cl_device_id id = context_.device;
    const char* options = dividesExactly(api_, id) ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
    const cl_int status = api_.clBuildProgram(program.get(), 1, &id, options, nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
      std::string log = askText(api_.clGetProgramBuildInfo, program.get(), id, CL_PROGRAM_BUILD_LOG);
      std::ranges::replace(log, '\n', ' ');
      throw systemFailure("OpenCL cannot compile the module: " + log);
    }
    check(status, "compile the module");
    return program;
  }

  KernelNeeds needsOf(const abi::KernelInfo& described) override {
    const Owned<cl_kernel>& kernel = findKernel(described.name).handle;
    const auto get = api_.clGetKernelWorkGroupInfo;
    const auto reported = askNumber<cl_ulong>(get, kernel.get(), context_.device, CL_KERNEL_LOCAL_MEM_SIZE);
    return {std::max<uint64_t>(reported, described.declaredSharedBytes),
            askNumber<size_t>(get, kernel.get(), context_.device, CL_KERNEL_WORK_GROUP_SIZE)};
  }

  /// PoCL makes a wave of each row, but runs a wave operation as a barrier of the whole group.
  void checkWaves(const Launch& launch) const {
    const Triple& size = launch.grid.groupSize;
    if (volume(size) == size[0] || !context_.isPocl) return;
    if (!launch.kernel->hasDivergentWaves) return;
    throw Failure(fmt::format(
        "the waves of kernel '{}' may reach different wave operations, so PoCL needs groups of one row",
        launch.kernel->name));
  }

  void dispatch(const Launch& launch) override {
    checkWaves(launch);
    if (!launch.kernel->stackBytes && launch.stackOrDefault() != stackBytes_) {
      stackBytes_ = launch.stackOrDefault();
      kernels_.clear();
      program_ = build();
    }
    Kernel& kernel = findKernel(launch.kernel->name);
    if (kernel.slots.empty()) kernel.slots = abi::slotsOf(*launch.kernel);
    pass(kernel, launch.parameters);
    if (launch.kernel->usesDynamicShared)
      passDynamicShared(kernel.handle.get(), kernel.slots.size(), launch.dynamicShared);
    // When PoCL 7.1 compiles a kernel for groups that are one item wide, it can run a branch twice.
    if (launch.grid.groupSize[0] == 1) setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    if (copiesGlobals()) copyGlobals(abi::kWriteGlobalsKernel);
    startKernel(kernel, launch.grid);
  }

  Kernel& findKernel(std::string_view name) {
    if (const auto found = kernels_.find(name); found != kernels_.end()) return found->second;
    const std::string key(name);
    Kernel kernel = {make(api_.clCreateKernel, api_.clReleaseKernel, fmt::format("find kernel '{}'", name),
                          program_.get(), key.c_str())};
    return kernels_.emplace(key, std::move(kernel)).first->second;
  }

  /// Passes those that have changed. After a change to the buffers, an address may be that of a new one.
  void pass(Kernel& kernel, std::string_view parameters) const {
    std::string passed = std::exchange(kernel.parameters, {});
    const bool areKnown = !passed.empty() && kernel.revision == context_.revision;
    for (cl_uint index = 0; index < kernel.slots.size(); ++index) {
      const auto& [offset, size, isAddress] = kernel.slots[index];
      const char* value = &parameters[offset];
      if (areKnown && std::memcmp(value, &passed[offset], size) == 0) continue;
      if (isAddress) {
        void* address = nullptr;
        std::memcpy(&address, value, sizeof address);
        check(api_.clSetKernelArgSVMPointer(kernel.handle.get(), index, address), "pass a buffer");
      } else {
        check(api_.clSetKernelArg(kernel.handle.get(), index, size, value), "pass a value");
      }
    }
    kernel.parameters = std::move(passed.assign(parameters));
  }

  void passDynamicShared(cl_kernel kernel, cl_uint index, uint64_t bytes) const {
    // OpenCL refuses a size of 0.
    check(api_.clSetKernelArg(kernel, index, std::max<uint64_t>(bytes, 1), nullptr), "pass shared memory");
    check(api_.clSetKernelArg(kernel, index + 1, sizeof bytes, &bytes), "pass shared memory");
  }

  /// A host cannot reach the module's own globals.
  bool copiesGlobals() const override { return globals() != nullptr; }
  void fetchGlobals() override { copyGlobals(abi::kReadGlobalsKernel); }

  void copyGlobals(std::string_view copier) {
    Kernel& kernel = findKernel(copier);
    check(
        api_.clSetKernelArgSVMPointer(kernel.handle.get(), 0, reinterpret_cast<void*>(globals()->address())),
        "pass a buffer");
    startKernel(kernel, {});
    if (const std::optional<Fault> fault = settle().fault)
      throw systemFailure("OpenCL cannot copy the globals: " + fault->message);
  }

  void startKernel(Kernel& kernel, const Grid& grid) const {
    const std::span buffers = context_.buffers;
    if (kernel.revision != context_.revision && !buffers.empty()) {
      check(api_.clSetKernelExecInfo(kernel.handle.get(), CL_KERNEL_EXEC_INFO_SVM_PTRS, buffers.size_bytes(),
                                     buffers.data()),
            "pass a buffer");
      kernel.revision = context_.revision;
    }
    context_.start(kernel.handle.get(), grid);
  }

  const Api& api_;
  Context& context_;
  /// What the program is built for.
  uint32_t stackBytes_ = kDefaultStackBytes;
  Owned<cl_program> program_;
  std::map<std::string, Kernel, std::less<>> kernels_;
};

class OpenClDevice final : public DriverDevice {
 public:
  OpenClDevice(const Driver& driver, DeviceIdentity identity, const Api& api, cl_device_id id)
      : DriverDevice(driver, std::move(identity), factsOf(api, id)), context_(api, id) {}

  Outcome settle() override { return context_.settle(); }

  std::unique_ptr<Buffer> allocateMapped(uint64_t size) override {
    const auto sharing =
        askNumber<cl_bitfield>(context_.api.clGetDeviceInfo, context_.device, CL_DEVICE_SVM_CAPABILITIES);
    if ((sharing & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) == 0) return makeBuffer(size);
    return std::make_unique<FineGrainedBuffer>(context_, size);
  }

 private:
  std::unique_ptr<Buffer> makeBuffer(uint64_t size) override {
    return std::make_unique<OpenClBuffer>(context_, size);
  }

  std::unique_ptr<LoadedModule> makeModule(const abi::Image& image) override {
    return std::make_unique<OpenClModule>(*this, context_, image);
  }

  Context context_;
};

class OpenClDriver final : public Driver {
 public:
  OpenClDriver() {
    cl_uint count = 0;
    check(api_.clGetPlatformIDs(0, nullptr, &count), "start");
    std::vector<cl_platform_id> platforms(count);
    if (count != 0) check(api_.clGetPlatformIDs(count, platforms.data(), nullptr), "start");
    for (cl_platform_id platform : platforms) addDevicesOf(platform);
  }

  std::vector<DeviceFacts> devices() const override {
    std::vector<DeviceFacts> all;
    for (cl_device_id id : ids_) all.push_back(factsOf(api_, id));
    return all;
  }

  std::unique_ptr<Device> open(DeviceIdentity identity) const override {
    cl_device_id id = ids_[identity.index];
    return std::make_unique<OpenClDevice>(*this, std::move(identity), api_, id);
  }

 private:
  void addDevicesOf(cl_platform_id platform) {
    cl_uint count = 0;
    const cl_int status = api_.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    if (status == CL_DEVICE_NOT_FOUND) return;
    check(status, "list its devices");
    const size_t first = ids_.size();
    ids_.resize(first + count);
    check(api_.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids_.data() + first, nullptr),
          "list its devices");
  }

  Api api_;
  std::vector<cl_device_id> ids_;
};

}  // namespace
}  // namespace opencl

std::shared_ptr<Driver> openOpenCl() { return std::make_shared<opencl::OpenClDriver>(); }

}  // namespace kzig::runtime::drivers
