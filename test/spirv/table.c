// Runs table.zig on four items: without the block of globals, with it, and with one that holds only zeros.

#include "table.h"

#include <string.h>

#include "../../doc/examples/host/vulkan_compute.h"

static void run(const Gpu* gpu, VkDeviceAddress block) {
  const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(VkDeviceAddress)};
  const VkPipelineLayoutCreateInfo layoutInfo = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                 .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
  VkPipelineLayout layout;
  CHECK(vkCreatePipelineLayout(gpu->device, &layoutInfo, NULL, &layout));

  const uint64_t values[2] = {4, block};
  const VkSpecializationMapEntry entries[2] = {{0, 0, 4}, {1000, 8, 8}};
  const VkSpecializationInfo constants = {block != 0 ? 2 : 1, entries, sizeof values, values};
  VkPipeline pipeline = makePipeline(gpu, "table.spv", "probe", layout, &constants);

  const Buffer out = makeBuffer(gpu, 4 * sizeof(uint32_t));
  VkCommandBuffer commands = beginCommands(gpu);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof out.address, &out.address);
  vkCmdDispatch(commands, 1, 1, 1);
  runCommands(gpu, commands);
  const uint32_t* words = out.bytes;
  printf("%u %u %u %u\n", words[0], words[1], words[2], words[3]);
}

int main(void) {
  const Gpu gpu = openGpu();
  run(&gpu, 0);
  const Buffer block = makeBuffer(&gpu, table_globals_BYTES);
  memcpy(block.bytes, table_globals_content, table_globals_BYTES);
  run(&gpu, block.address);
  memset(block.bytes, 0, table_globals_BYTES);
  run(&gpu, block.address);
}
