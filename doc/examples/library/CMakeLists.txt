cmake_minimum_required(VERSION 3.20)
project(library_examples C)
find_package(kzig REQUIRED)

add_executable(compile_and_launch compile_and_launch.c)
target_link_libraries(compile_and_launch PRIVATE kzig::library)

add_executable(run_saved run_saved.c)
target_link_libraries(run_saved PRIVATE kzig::runtime)
