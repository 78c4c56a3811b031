// Prints what a host passes to its driver in order to launch the kernel.

#include <stdio.h>

#include "blur_nvidia.h"

int main(void) {
  printf("module: %s\n", PTX_PATH);
  printf("kernel: %s\n", blur_nvidia_blur_NAME);
  printf("parameters: %zu bytes\n", sizeof(blur_nvidia_blur_parameters));
}
