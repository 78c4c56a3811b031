// Runs the kernel `saxpy` of saxpy.spv on Vulkan. doc/spirv.md has the commands.

#include "vulkan_compute.h"

enum { kCount = 100, kGroupSize = 64 };

// fn saxpy(a: f32, x: []const f32, y: []f32), in C layout.
typedef struct {
  float a;
  VkDeviceAddress x;
  uint64_t xLength;
  VkDeviceAddress y;
  uint64_t yLength;
} Parameters;

int main(void) {
  const Gpu gpu = openGpu();
  const Buffer x = makeBuffer(&gpu, kCount * sizeof(float));
  const Buffer y = makeBuffer(&gpu, kCount * sizeof(float));
  float* xs = x.bytes;
  float* ys = y.bytes;
  for (int i = 0; i < kCount; ++i) xs[i] = i, ys[i] = 1;

  // The parameters are the push constants.
  const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(Parameters)};
  const VkPipelineLayoutCreateInfo layoutInfo = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                 .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
  VkPipelineLayout layout;
  CHECK(vkCreatePipelineLayout(gpu.device, &layoutInfo, NULL, &layout));

  // Specialisation constants 0, 1 and 2 are the group size.
  const uint32_t groupSize[3] = {kGroupSize, 1, 1};
  const VkSpecializationMapEntry entries[3] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}};
  const VkSpecializationInfo constants = {3, entries, sizeof groupSize, groupSize};
  VkPipeline pipeline = makePipeline(&gpu, "saxpy.spv", "saxpy", layout, &constants);

  const Parameters parameters = {2.5f, x.address, kCount, y.address, kCount};
  VkCommandBuffer commands = beginCommands(&gpu);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof parameters, &parameters);
  vkCmdDispatch(commands, (kCount + kGroupSize - 1) / kGroupSize, 1, 1);
  runCommands(&gpu, commands);
  printf("%g %g ... %g\n", ys[0], ys[1], ys[kCount - 1]);
}
