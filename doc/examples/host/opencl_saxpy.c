// Runs the kernel `saxpy` of saxpy.spv on the first OpenCL device. doc/spirv.md has the commands.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { kCount = 100, kGroupSize = 64 };

static void check(cl_int error, const char* step) {
  if (error == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with %d\n", step, error);
  exit(1);
}

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int error;
  check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check(error, "making a context");
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &error);
  check(error, "making a queue");

  static cl_uint words[1 << 20];
  FILE* file = fopen("saxpy.spv", "rb");
  if (file == NULL) perror("saxpy.spv"), exit(1);
  cl_program program = clCreateProgramWithIL(context, words, fread(words, 1, sizeof words, file), &error);
  fclose(file);
  check(error, "reading the module");
  // Without this option, division and square roots of f32 are approximate.
  const char* options = "-cl-fp32-correctly-rounded-divide-sqrt";
  check(clBuildProgram(program, 1, &device, options, NULL, NULL), "building the module");
  cl_kernel kernel = clCreateKernel(program, "saxpy", &error);
  check(error, "finding the kernel");

  // fn saxpy(a: f32, x: []const f32, y: []f32). A slice is two arguments.
  float xs[kCount], ys[kCount];
  for (int i = 0; i < kCount; ++i) xs[i] = i, ys[i] = 1;
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof xs, xs, &error);
  check(error, "making x");
  cl_mem y = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof ys, ys, &error);
  check(error, "making y");
  const float a = 2.5f;
  const cl_ulong length = kCount;
  check(clSetKernelArg(kernel, 0, sizeof a, &a), "passing a");
  check(clSetKernelArg(kernel, 1, sizeof x, &x), "passing x");
  check(clSetKernelArg(kernel, 2, sizeof length, &length), "passing x.len");
  check(clSetKernelArg(kernel, 3, sizeof y, &y), "passing y");
  check(clSetKernelArg(kernel, 4, sizeof length, &length), "passing y.len");

  const size_t groupSize = kGroupSize;
  const size_t items = (kCount + groupSize - 1) / groupSize * groupSize;
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &groupSize, 0, NULL, NULL), "launching");
  check(clEnqueueReadBuffer(queue, y, CL_TRUE, 0, sizeof ys, ys, 0, NULL, NULL), "reading y");
  printf("%g %g ... %g\n", ys[0], ys[1], ys[kCount - 1]);
}
