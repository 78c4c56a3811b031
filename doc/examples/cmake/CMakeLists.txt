cmake_minimum_required(VERSION 3.20)
project(blur LANGUAGES C)

find_package(kzig 0.1 REQUIRED)

kzig_add_kernels(blur_nvidia SOURCE blur.zig TARGET nvptx64-cuda CPU sm_90)
kzig_add_kernels(blur_amd SOURCE blur.zig TARGET amdgcn-amdhsa CPU gfx1100)
kzig_add_kernels(blur_vulkan SOURCE blur.zig TARGET spirv64-vulkan OPTIMIZE small)

add_executable(host host.c)
target_link_libraries(host PRIVATE blur_nvidia)
target_compile_definitions(host PRIVATE PTX_PATH="${blur_nvidia_FILE}")
