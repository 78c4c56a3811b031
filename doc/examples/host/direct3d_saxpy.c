// Runs the kernel `saxpy` of saxpy.dxil on Direct3D 12, by the header that `-femit-h` wrote with it.
// doc/direct3d.md has the commands. The tests compile this program with MinGW, but it has never been run.

#include <string.h>

#include "direct3d_compute.h"
#include "saxpy.h"

enum { kCount = 100 };

int main(void) {
  const Gpu gpu = openGpu();
  const Buffer x = makeBuffer(&gpu, kCount * sizeof(float));
  const Buffer y = makeBuffer(&gpu, kCount * sizeof(float));
  float* xs = x.bytes;
  float* ys = y.bytes;
  for (int i = 0; i < kCount; ++i) xs[i] = (float)i, ys[i] = 1;

  // Root parameter 0 is b0, as constants, and root parameter N is uN. So each has its binding's number.
  enum { kUniformWords = saxpy_saxpy_UNIFORM_BYTES / 4 };
  D3D12_ROOT_PARAMETER bindings[1 + saxpy_saxpy_BUFFER_COUNT] = {
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants.Num32BitValues = kUniformWords}};
  for (UINT binding = 1; binding <= saxpy_saxpy_BUFFER_COUNT; ++binding) {
    bindings[binding].ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV;
    bindings[binding].Descriptor.ShaderRegister = binding;
  }
  ID3D12GraphicsCommandList* commands = beginCommands(&gpu, "saxpy.dxil", bindings, ARRAYSIZE(bindings));

  // A kernel in DXIL cannot ask for the number of groups, so that goes with its arguments.
  const UINT groups = (kCount + saxpy_saxpy_GROUP_SIZE_X - 1) / saxpy_saxpy_GROUP_SIZE_X;
  const saxpy_saxpy_parameters parameters = {.a = 2.5f,
                                             .x = KZIG_POINTER(saxpy_saxpy_x_BINDING, 0),
                                             .x_len = kCount,
                                             .y = KZIG_POINTER(saxpy_saxpy_y_BINDING, 0),
                                             .y_len = kCount,
                                             .group_counts = {groups, 1, 1}};
  ID3D12GraphicsCommandList_SetComputeRoot32BitConstants(commands, 0, kUniformWords, &parameters, 0);
  ID3D12GraphicsCommandList_SetComputeRootUnorderedAccessView(commands, saxpy_saxpy_x_BINDING, x.address);
  ID3D12GraphicsCommandList_SetComputeRootUnorderedAccessView(commands, saxpy_saxpy_y_BINDING, y.address);

  // With safety checks, the module has a block of globals, and in that the status block.
#ifdef saxpy_kzig_status_OFFSET
  const Buffer globals = makeBuffer(&gpu, saxpy_globals_BYTES);
  memcpy(globals.bytes, saxpy_globals_content, saxpy_globals_BYTES);
  kzig_status_block* status = (kzig_status_block*)((char*)globals.bytes + saxpy_kzig_status_OFFSET);
  status->is_listening = 1;
  ID3D12GraphicsCommandList_SetComputeRootUnorderedAccessView(commands, saxpy_saxpy_GLOBALS_BINDING, globals.address);
#endif

  ID3D12GraphicsCommandList_Dispatch(commands, groups, 1, 1);
  runCommands(&gpu, commands);

#ifdef saxpy_kzig_status_OFFSET
  if (status->panicked) {
    const kzig_site* site = &saxpy_sites[status->site];
    fprintf(stderr, "%s:%u: panic: %s\n", site->file, site->line, saxpy_templates[status->message[0]]);
    return 1;
  }
#endif
  printf("%g %g ... %g\n", ys[0], ys[1], ys[kCount - 1]);
}
