#pragma once

/// OpenCL's functions, and what they tell of a device.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include <algorithm>

#include "runtime/drivers/library.h"
#include "runtime/drivers/spirv_module.h"

namespace kzig::runtime::drivers::opencl {

struct Api {
  Library library = {"OpenCL", {"libOpenCL.so.1"}};

  KZIG_ENTRY(clBuildProgram);
  KZIG_ENTRY(clCreateCommandQueueWithProperties);
  KZIG_ENTRY(clCreateContext);
  KZIG_ENTRY(clCreateKernel);
  KZIG_ENTRY(clCreateProgramWithIL);
  KZIG_ENTRY(clCreateUserEvent);
  KZIG_ENTRY(clEnqueueNDRangeKernel);
  KZIG_ENTRY(clEnqueueSVMMemFill);
  KZIG_ENTRY(clEnqueueSVMMemcpy);
  KZIG_ENTRY(clFinish);
  KZIG_ENTRY(clGetDeviceIDs);
  KZIG_ENTRY(clGetDeviceInfo);
  KZIG_ENTRY(clGetEventInfo);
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
  KZIG_ENTRY(clSetUserEventStatus);
  KZIG_ENTRY(clWaitForEvents);
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

std::string causeOf(cl_int status);

/// Throws a `Failure` unless `status` is success. `action` completes "cannot".
void check(cl_int status, std::string_view action);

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

/// Here it is 0.
template <typename Number, typename Get, typename... Question>
Number askNumber(Get get, Question... question) {
  Number answer = 0;
  return get(question..., sizeof answer, &answer, nullptr) == CL_SUCCESS ? answer : 0;
}

template <typename... Query>
std::string askText(Query... query) {
  const std::vector<char> answer = ask<char>(query...);
  return {answer.begin(), std::ranges::find(answer, '\0')};
}

bool dividesExactly(const Api& api, cl_device_id device);
Offers offersOf(const Api& api, cl_device_id device);
bool isPoclOnCpu(const Api& api, cl_device_id device);
DeviceFacts factsOf(const Api& api, cl_device_id device);

}  // namespace kzig::runtime::drivers::opencl
