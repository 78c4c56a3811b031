// Compiles saxpy.zig for a device, launches it many times on one buffer, and saves the image.
//
//     cc compile_and_launch.c $(pkg-config --cflags --libs kzig) -o compile_and_launch
//     ./compile_and_launch ../saxpy.zig sim

#include <kzig.h>
#include <stdio.h>
#include <stdlib.h>

enum { kCount = 256, kLaunches = 1000 };

static void check(kzig_result result) {
  if (result == KZIG_OK) return;
  fputs(kzig_error_message(), stderr);
  exit(1);
}

int main(int count, char** words) {
  if (count != 3) {
    fprintf(stderr, "usage: %s saxpy.zig DEVICE\n", words[0]);
    return 1;
  }
  kzig_device* device;
  check(kzig_device_open(words[2], &device));
  const kzig_compile_options options = {.path = words[1], .device = device, .optimize = "fast"};
  kzig_image* image;
  check(kzig_compile(&options, &image, NULL));
  check(kzig_image_save(image, "saxpy.bin", "saxpy.json"));
  kzig_module* module;
  check(kzig_module_load(device, image, &module));

  float numbers[kCount];
  for (int i = 0; i < kCount; ++i) numbers[i] = (float)i;
  kzig_buffer* x;
  kzig_buffer* y;
  check(kzig_buffer_allocate(device, sizeof numbers, &x));
  check(kzig_buffer_allocate(device, sizeof numbers, &y));
  check(kzig_buffer_write(x, 0, numbers, sizeof numbers));

  const float a = 0.5F;
  const kzig_argument arguments[] = {kzig_value(&a, sizeof a), kzig_whole(x), kzig_whole(y)};
  const kzig_grid grid = {.items = {kCount}, .group_size = {64}};
  for (int i = 0; i < kLaunches; ++i) check(kzig_launch(module, "saxpy", &grid, arguments, 3));
  kzig_report report;
  check(kzig_device_wait(device, &report));

  check(kzig_buffer_read(y, 0, numbers, sizeof numbers));
  printf("y[1] = %g, y[255] = %g\n", numbers[1], numbers[255]);
  printf("%d launches ran for %.3f ms\n", (int)report.launches, report.seconds * 1000);

  check(kzig_buffer_free(x));
  check(kzig_buffer_free(y));
  check(kzig_module_free(module));
  check(kzig_image_free(image));
  check(kzig_device_close(device));
  return 0;
}
