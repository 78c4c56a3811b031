# Configured by itself, this builds the fuzzers, and the layers below them, with libFuzzer and the sanitizers.
# As part of kzig's build it makes programs that only replay files, so that the targets stay in working order.
cmake_minimum_required(VERSION 3.25)

set(repository ${CMAKE_CURRENT_SOURCE_DIR}/../..)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++ REQUIRED)
  project(kzig_fuzz LANGUAGES CXX)
  set(CMAKE_BUILD_TYPE Fuzz)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(KZIG_WITH_LLVM OFF)
  add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
    -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=fuzzer,address,undefined -no-pie -fuse-ld=lld)
  add_subdirectory(${repository} kzig EXCLUDE_FROM_ALL)

  # A build without LLVM lacks these layers.
  set(npy_sources abi/element_type arrays/array arrays/element_map arrays/element_values arrays/npy
    arrays/python_literal)
  list(TRANSFORM npy_sources REPLACE ".+" "${repository}/src/\\0.cpp")
  add_library(kzig_arrays STATIC ${npy_sources})
  target_link_libraries(kzig_arrays PUBLIC kzig_support)
  set(ptx_sources float_formats variables ptx/parse_operands ptx/parse_variables ptx/parser ptx/program ptx/tokens
    ptx/types)
  list(TRANSFORM ptx_sources REPLACE ".+" "${repository}/src/sim/\\0.cpp")
  add_library(ptx_parser STATIC ${ptx_sources})
  target_link_libraries(ptx_parser PUBLIC kzig_support)
  set(loader_sources code_object code_object_metadata message_pack)
  list(TRANSFORM loader_sources REPLACE ".+" "${repository}/src/abi/\\0.cpp")
  add_library(kzig_abi STATIC ${loader_sources})
  target_link_libraries(kzig_abi PUBLIC kzig_target)
  set(replays OFF)
else()
  add_compile_options(-O0)
  add_library(fuzz_replay OBJECT EXCLUDE_FROM_ALL replay.cpp)
  target_link_libraries(fuzz_replay PRIVATE common)
  add_library(ptx_parser ALIAS kzig_sim)
  set(replays ON)
endif()

add_library(fuzz_source OBJECT EXCLUDE_FROM_ALL source.cpp token_mutator.cpp)
target_link_libraries(fuzz_source PRIVATE common)

# Makes fuzz_NAME from NAME.cpp. The other arguments are its libraries.
function(add_fuzz_target name)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  if(replays)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_replay)
    add_dependencies(unit_tests fuzz_${name})
    add_test(NAME fuzz_${name} COMMAND ${Python3_EXECUTABLE} ${repository}/test/fuzz/fuzz.py ${name}
      --replay $<TARGET_FILE:fuzz_${name}>)
  endif()
endfunction()

add_fuzz_target(ptx ptx_parser)
add_fuzz_target(code_object kzig_abi)
add_fuzz_target(tokenizer kzig_syntax)
add_fuzz_target(parser fuzz_source kzig_syntax)
add_fuzz_target(astgen fuzz_source kzig_astgen)
add_fuzz_target(sema fuzz_source kzig_sema)
add_fuzz_target(npy kzig_arrays)

get_directory_property(library_dir DIRECTORY ${repository} DEFINITION library_dir)
target_compile_definitions(fuzz_sema PRIVATE
  LIBRARY_DIR="${library_dir}" BEHAVIOR_DIR="${CMAKE_CURRENT_SOURCE_DIR}/../behavior")
