// Runs a saved image of saxpy.zig on Vulkan, with the runtime library alone.
//
//     kzig build-obj ../saxpy.zig -target spirv64-vulkan -O fast -femit-kernel-info
//     cc run_saved.c $(pkg-config --cflags --libs kzig_runtime) -o run_saved
//     ./run_saved saxpy.spv saxpy.json

#include <kzig.h>
#include <stdio.h>
#include <stdlib.h>

static void check(kzig_result result) {
  if (result == KZIG_OK) return;
  fputs(kzig_error_message(), stderr);
  exit(1);
}

int main(int count, char** words) {
  if (count != 3) {
    fprintf(stderr, "usage: %s MODULE KERNEL_INFO\n", words[0]);
    return 1;
  }
  kzig_image* image;
  check(kzig_image_load(words[1], words[2], &image));
  kzig_device* device;
  check(kzig_device_open("vulkan", &device));
  kzig_module* module;
  check(kzig_module_load(device, image, &module));

  float numbers[4];
  kzig_buffer* y;
  check(kzig_buffer_allocate(device, sizeof numbers, &y));
  const float a = 2.5F;
  const float b = 1;
  const kzig_argument arguments[] = {kzig_value(&a, sizeof a), kzig_value(&b, sizeof b), kzig_whole(y)};
  const kzig_grid grid = {.groups = {1}, .group_size = {4}};
  check(kzig_launch(module, "ramp", &grid, arguments, 3));
  check(kzig_buffer_read(y, 0, numbers, sizeof numbers));
  printf("%g %g %g %g\n", numbers[0], numbers[1], numbers[2], numbers[3]);

  check(kzig_buffer_free(y));
  check(kzig_module_free(module));
  check(kzig_device_close(device));
  check(kzig_image_free(image));
  return 0;
}
