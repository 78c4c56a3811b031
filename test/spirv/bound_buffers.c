// Runs doc/examples/bound_buffers.zig as a Vulkan program would that knows nothing of kzig's own ABI.

#include "../../doc/examples/host/vulkan_compute.h"

enum { kWords = 9 };

static VkDescriptorSet bindBuffers(const Gpu* gpu, const Buffer buffers[2], VkDescriptorSetLayout* layout) {
  const VkDescriptorPoolSize sizes[2] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
  const VkDescriptorSetLayoutBinding bindings[2] = {{0, sizes[0].type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
                                                    {1, sizes[1].type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
  const VkDescriptorSetLayoutCreateInfo layoutInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                      .bindingCount = 2, .pBindings = bindings};
  CHECK(vkCreateDescriptorSetLayout(gpu->device, &layoutInfo, NULL, layout));
  const VkDescriptorPoolCreateInfo poolInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                               .poolSizeCount = 2, .pPoolSizes = sizes};
  VkDescriptorSetAllocateInfo setInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1,
                                         .pSetLayouts = layout};
  CHECK(vkCreateDescriptorPool(gpu->device, &poolInfo, NULL, &setInfo.descriptorPool));
  VkDescriptorSet set;
  CHECK(vkAllocateDescriptorSets(gpu->device, &setInfo, &set));
  for (uint32_t i = 0; i < 2; ++i) {
    const VkDescriptorBufferInfo whole = {buffers[i].handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = i,
                                        .descriptorCount = 1, .descriptorType = sizes[i].type, .pBufferInfo = &whole};
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
  }
  return set;
}

int main(void) {
  const Gpu gpu = openGpu();
  const Buffer buffers[2] = {makeBuffer(&gpu, kWords * sizeof(uint32_t)), makeBuffer(&gpu, 16)};
  uint32_t* numbers = buffers[0].bytes;
  for (uint32_t i = 0; i < kWords; ++i) numbers[i] = i;
  *(uint32_t*)buffers[1].bytes = 10;
  VkDescriptorSetLayout setLayout;
  VkDescriptorSet set = bindBuffers(&gpu, buffers, &setLayout);

  const uint32_t offset = 100;
  const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof offset};
  const VkPipelineLayoutCreateInfo layoutInfo = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &setLayout, 1, &range};
  VkPipelineLayout layout;
  CHECK(vkCreatePipelineLayout(gpu.device, &layoutInfo, NULL, &layout));
  const uint32_t special = 5000;
  const VkSpecializationMapEntry entry = {7, 0, sizeof special};
  const VkSpecializationInfo constants = {1, &entry, sizeof special, &special};
  VkPipeline pipeline = makePipeline(&gpu, "bound_buffers.spv", "reverse", layout, &constants);

  VkCommandBuffer commands = beginCommands(&gpu);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof offset, &offset);
  vkCmdDispatch(commands, 2, 1, 1);
  runCommands(&gpu, commands);
  for (uint32_t i = 0; i < kWords; ++i) printf("%u\n", numbers[i]);
}
