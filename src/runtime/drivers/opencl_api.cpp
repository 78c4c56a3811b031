#include "runtime/drivers/opencl_api.h"

#include <fmt/core.h>

#include "runtime/failures.h"
#include "support/split_join.h"

namespace kzig::runtime::drivers::opencl {
namespace {

uint32_t saturate(size_t count) { return std::min<size_t>(count, UINT32_MAX); }

std::string_view lackOf(const Api& api, cl_device_id device) {
  if (askText(api.clGetDeviceInfo, device, CL_DEVICE_IL_VERSION).find("SPIR-V") == std::string::npos)
    return "SPIR-V";
  if (askNumber<cl_uint>(api.clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS) != 64)
    return "64-bit addresses";
  const auto sharing = askNumber<cl_bitfield>(api.clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES);
  return (sharing & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) == 0 ? "shared virtual memory" : "";
}

bool isCpu(const Api& api, cl_device_id device) {
  return (askNumber<cl_bitfield>(api.clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

}  // namespace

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

void check(cl_int status, std::string_view action) {
  if (status == CL_SUCCESS) return;
  const std::string message = fmt::format("OpenCL cannot {}: {}", action, causeOf(status));
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE) throw OutOfDeviceMemory(message);
  throw systemFailure(message);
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
  const std::string version = askText(api.clGetDeviceInfo, device, CL_DEVICE_VERSION);
  return isCpu(api, device) && version.find("PoCL") != std::string::npos;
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
          .lack = std::string(lackOf(api, device)),
          .isGpu = !isCpu(api, device)};
}

}  // namespace kzig::runtime::drivers::opencl
