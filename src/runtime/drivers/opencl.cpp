// Runs kernels through OpenCL. Buffers are shared virtual memory, the only kind whose address a host knows.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "abi/parameters.h"
#include "runtime/drivers/library.h"
#include "runtime/drivers/spirv_adaptation.h"
#include "runtime/drivers/spirv_module.h"
#include "support/failure.h"
#include "support/split_join.h"

namespace kzig::runtime::drivers {
namespace {

struct Api {
  Library library = {"OpenCL", {"libOpenCL.so.1"}};

  KZIG_ENTRY(clBuildProgram);
  KZIG_ENTRY(clCreateCommandQueueWithProperties);
  KZIG_ENTRY(clCreateContext);
  KZIG_ENTRY(clCreateKernel);
  KZIG_ENTRY(clCreateProgramWithIL);
  KZIG_ENTRY(clEnqueueNDRangeKernel);
  KZIG_ENTRY(clEnqueueSVMMemFill);
  KZIG_ENTRY(clEnqueueSVMMemcpy);
  KZIG_ENTRY(clFinish);
  KZIG_ENTRY(clGetDeviceIDs);
  KZIG_ENTRY(clGetDeviceInfo);
  KZIG_ENTRY(clGetEventProfilingInfo);
  KZIG_ENTRY(clGetKernelWorkGroupInfo);
  KZIG_ENTRY(clGetPlatformIDs);
  KZIG_ENTRY(clGetProgramBuildInfo);
  KZIG_ENTRY(clReleaseCommandQueue);
  KZIG_ENTRY(clReleaseContext);
  KZIG_ENTRY(clReleaseEvent);
  KZIG_ENTRY(clReleaseKernel);
  KZIG_ENTRY(clReleaseProgram);
  KZIG_ENTRY(clSVMAlloc);
  KZIG_ENTRY(clSVMFree);
  KZIG_ENTRY(clSetKernelArg);
  KZIG_ENTRY(clSetKernelArgSVMPointer);
  KZIG_ENTRY(clSetKernelExecInfo);
  KZIG_ENTRY(clWaitForEvents);
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

std::string causeOf(cl_int status) {
  switch (status) {
    case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    case CL_OUT_OF_RESOURCES: return "the device is out of resources";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: return "it ended abnormally";
    case CL_PLATFORM_NOT_FOUND_KHR: return "no driver is installed";
    default: return fmt::format("error {}", status);
  }
}

/// `action` completes "cannot".
void check(cl_int status, std::string_view action) {
  if (status != CL_SUCCESS) throw systemFailure(fmt::format("OpenCL cannot {}: {}", action, causeOf(status)));
}

/// Calls a function whose last parameter receives its status.
template <typename Handle, typename Create, typename... Arguments>
Owned<Handle> make(Create create, cl_int (*release)(Handle), std::string_view action,
                   Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Owned<Handle> made(create(arguments..., &status), release);
  check(status, action);
  return made;
}

/// Calls one of the `clGet*Info` functions. The answer is empty if the driver does not know the question.
template <typename Item, typename Get, typename... Question>
std::vector<Item> ask(Get get, Question... question) {
  size_t size = 0;
  if (get(question..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::vector<Item> answer(size / sizeof(Item));
  check(get(question..., size, answer.data(), nullptr), "answer a query");
  return answer;
}

template <typename Number, typename... Query>
Number askNumber(Query... query) {
  const std::vector<Number> answer = ask<Number>(query...);
  return answer.empty() ? 0 : answer[0];
}

template <typename... Query>
std::string askText(Query... query) {
  const std::vector<char> answer = ask<char>(query...);
  return {answer.begin(), std::ranges::find(answer, '\0')};
}

uint32_t saturate(size_t count) { return std::min<size_t>(count, UINT32_MAX); }

std::string_view lackOf(const Api& api, cl_device_id device) {
  if (askText(api.clGetDeviceInfo, device, CL_DEVICE_IL_VERSION).find("SPIR-V") == std::string::npos)
    return "SPIR-V";
  if (askNumber<cl_uint>(api.clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS) != 64)
    return "64-bit addresses";
  const auto sharing = askNumber<cl_bitfield>(api.clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES);
  return (sharing & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) == 0 ? "shared virtual memory" : "";
}

bool dividesExactly(const Api& api, cl_device_id device) {
  const auto singles = askNumber<cl_bitfield>(api.clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG);
  return (singles & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
}

Offers offersOf(const Api& api, cl_device_id device) {
  const std::string extensions = askText(api.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  Offers all;
  for (const std::string_view extension : split(extensions, ' ')) all.emplace(extension);
  if (dividesExactly(api, device)) all.emplace("CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
  return all;
}

bool isPoclOnCpu(const Api& api, cl_device_id device) {
  const auto type = askNumber<cl_bitfield>(api.clGetDeviceInfo, device, CL_DEVICE_TYPE);
  const std::string version = askText(api.clGetDeviceInfo, device, CL_DEVICE_VERSION);
  return (type & CL_DEVICE_TYPE_CPU) != 0 && version.find("PoCL") != std::string::npos;
}

DeviceFacts factsOf(const Api& api, cl_device_id device) {
  const auto get = api.clGetDeviceInfo;
  std::vector<size_t> sizes = ask<size_t>(get, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  sizes.resize(3, 1);
  return {.name = askText(get, device, CL_DEVICE_NAME),
          .triple = "spirv64-opencl",
          .chip = offersOf(api, device).contains("cl_khr_fp16") ? "generic+float16" : "",
          .limits = {.groupItems = saturate(askNumber<size_t>(get, device, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
                     .groupSize = {saturate(sizes[0]), saturate(sizes[1]), saturate(sizes[2])},
                     .groups = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
                     .sharedBytes = askNumber<cl_ulong>(get, device, CL_DEVICE_LOCAL_MEM_SIZE),
                     .parameterBytes = askNumber<size_t>(get, device, CL_DEVICE_MAX_PARAMETER_SIZE),
                     .bufferBytes = askNumber<cl_ulong>(get, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE)},
          .lack = std::string(lackOf(api, device))};
}

/// A context of one device, with one queue.
struct Context {
  Context(const Api& entries, cl_device_id id)
      : api(entries),
        device(id),
        handle(make(api.clCreateContext, api.clReleaseContext, "open the device", nullptr, 1, &device,
                    nullptr, nullptr)),
        queue(make(api.clCreateCommandQueueWithProperties, api.clReleaseCommandQueue, "make a queue",
                   handle.get(), device, kQueueProperties.data())) {}

  static constexpr std::array<cl_queue_properties, 3> kQueueProperties = {CL_QUEUE_PROPERTIES,
                                                                          CL_QUEUE_PROFILING_ENABLE, 0};

  const Api& api;
  cl_device_id device;
  Owned<cl_context> handle;
  Owned<cl_command_queue> queue;
  /// Every live buffer, since a kernel may reach one through an address in memory.
  std::vector<void*> buffers;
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
  }
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;

  ~Allocation() {
    std::erase(context_.buffers, start_);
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
    const Owned<cl_kernel> kernel = findKernel(described.name);
    const auto get = api_.clGetKernelWorkGroupInfo;
    const auto reported = askNumber<cl_ulong>(get, kernel.get(), context_.device, CL_KERNEL_LOCAL_MEM_SIZE);
    return {std::max<uint64_t>(reported, described.declaredSharedBytes),
            askNumber<size_t>(get, kernel.get(), context_.device, CL_KERNEL_WORK_GROUP_SIZE)};
  }

  /// PoCL makes a wave of each row, but runs a wave operation as a barrier of the whole group.
  void checkWaves(const Launch& launch) const {
    const Triple& size = launch.grid.groupSize;
    if (volume(size) == size[0] || !isPoclOnCpu(api_, context_.device)) return;
    if (!launch.kernel->hasDivergentWaves) return;
    throw Failure(fmt::format(
        "the waves of kernel '{}' may reach different wave operations, so PoCL needs groups of one row",
        launch.kernel->name));
  }

  Outcome execute(const Launch& launch) override {
    checkWaves(launch);
    if (!launch.kernel->stackBytes && launch.stackOrDefault() != stackBytes_) {
      stackBytes_ = launch.stackOrDefault();
      program_ = build();
    }
    const Owned<cl_kernel> kernel = findKernel(launch.kernel->name);
    const std::vector<abi::Slot> slots = abi::slotsOf(*launch.kernel);
    pass(kernel.get(), slots, launch.parameters);
    if (launch.kernel->usesDynamicShared) passDynamicShared(kernel.get(), slots.size(), launch.dynamicShared);
    // When PoCL 7.1 compiles a kernel for groups that are one item wide, it can run a branch twice.
    if (launch.grid.groupSize[0] == 1) setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    copyGlobals(abi::kWriteGlobalsKernel);
    Outcome outcome = runKernel(kernel.get(), launch.grid);
    if (!outcome.fault) copyGlobals(abi::kReadGlobalsKernel);
    return outcome;
  }

  Owned<cl_kernel> findKernel(const std::string& name) const {
    return make(api_.clCreateKernel, api_.clReleaseKernel, fmt::format("find kernel '{}'", name),
                program_.get(), name.c_str());
  }

  void pass(cl_kernel kernel, std::span<const abi::Slot> slots, std::string_view parameters) const {
    for (cl_uint index = 0; const abi::Slot& slot : slots) {
      const char* value = &parameters[slot.offset];
      if (slot.isAddress) {
        void* address = nullptr;
        std::memcpy(&address, value, sizeof address);
        check(api_.clSetKernelArgSVMPointer(kernel, index++, address), "pass a buffer");
      } else {
        check(api_.clSetKernelArg(kernel, index++, slot.size, value), "pass a value");
      }
    }
  }

  void passDynamicShared(cl_kernel kernel, cl_uint index, uint64_t bytes) const {
    // OpenCL refuses a size of 0.
    check(api_.clSetKernelArg(kernel, index, std::max<uint64_t>(bytes, 1), nullptr), "pass shared memory");
    check(api_.clSetKernelArg(kernel, index + 1, sizeof bytes, &bytes), "pass shared memory");
  }

  /// A host cannot reach the module's own globals, so `globals()` is a copy of them.
  void copyGlobals(std::string_view copier) {
    if (globals() == nullptr) return;
    const Owned<cl_kernel> kernel = findKernel(std::string(copier));
    check(api_.clSetKernelArgSVMPointer(kernel.get(), 0, reinterpret_cast<void*>(globals()->address())),
          "pass a buffer");
    if (const std::optional<Fault> fault = runKernel(kernel.get(), {}).fault)
      throw systemFailure("OpenCL cannot copy the globals: " + fault->message);
  }

  Outcome runKernel(cl_kernel kernel, const Grid& grid) const {
    const std::span buffers = context_.buffers;
    if (!buffers.empty()) {
      check(api_.clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, buffers.size_bytes(),
                                     buffers.data()),
            "pass a buffer");
    }
    std::array<size_t, 3> groupSize = {};
    std::array<size_t, 3> items = {};
    for (size_t axis = 0; axis < items.size(); ++axis) {
      groupSize[axis] = grid.groupSize[axis];
      items[axis] = groupSize[axis] * grid.groups[axis];
    }
    cl_event event = nullptr;
    check(api_.clEnqueueNDRangeKernel(context_.queue.get(), kernel, items.size(), nullptr, items.data(),
                                      groupSize.data(), 0, nullptr, &event),
          "start the kernel");
    const Owned<cl_event> owner(event, api_.clReleaseEvent);
    if (const cl_int status = api_.clWaitForEvents(1, &event); status != CL_SUCCESS)
      return {.fault = Fault{"the kernel failed: " + causeOf(status)}, .isDeviceLost = true};
    const auto start = askNumber<cl_ulong>(api_.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
    const auto end = askNumber<cl_ulong>(api_.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
    return {static_cast<double>(end - start) * 1e-9};
  }

  const Api& api_;
  Context& context_;
  /// What the program is built for.
  uint32_t stackBytes_ = kDefaultStackBytes;
  Owned<cl_program> program_;
};

class OpenClDevice final : public DriverDevice {
 public:
  OpenClDevice(const Driver& driver, const Api& api, cl_device_id id)
      : DriverDevice(driver, factsOf(api, id)), context_(api, id) {}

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

  std::unique_ptr<Device> open(size_t index) const override {
    return std::make_unique<OpenClDevice>(*this, api_, ids_[index]);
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

std::shared_ptr<Driver> openOpenCl() { return std::make_shared<OpenClDriver>(); }

}  // namespace kzig::runtime::drivers
