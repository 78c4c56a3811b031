cmake_minimum_required(VERSION 3.25)

if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++ c++ REQUIRED)
endif()
project(kzig VERSION 0.1.0 LANGUAGES CXX)

set(KZIG_ZIG_LIB "" CACHE PATH "The lib folder of Zig 0.17.0; if empty, it is taken from PyPI's ziglang package")
option(KZIG_WITH_LLVM "Build kzig; if off, only kzig1 is built, and nothing of LLVM is needed" ON)
option(KZIG_ORDER_FUNCTIONS "Profile kzig with Valgrind, and order its functions so that it starts sooner" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# LLVM is linked statically, and a padded run path would make the loader search the working folder.
set(CMAKE_SKIP_RPATH ON)

find_program(CCACHE ccache)
if(CCACHE)
  # Without this sloppiness ccache refuses files that use a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

add_compile_options(
  -Wall -Wextra -Wshadow -Wswitch -Wimplicit-fallthrough -Werror -Wno-missing-field-initializers
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>"
  -ffunction-sections -fdata-sections
  # The same objects go into the shared libraries.
  -fPIC -fvisibility=hidden -fvisibility-inlines-hidden)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # These depend on the optimiser, and misfire inside libstdc++'s strings and containers.
  add_compile_options(
    -Wno-array-bounds -Wno-maybe-uninitialized -Wno-restrict -Wno-stringop-overflow -Wno-stringop-overread)
endif()
# A position-independent kzig would spend most of a small compilation relocating LLVM's tables.
add_link_options($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>)
# The build id is part of the key of everything that kzig caches.
add_link_options(LINKER:--gc-sections LINKER:--as-needed LINKER:--build-id)
if(KZIG_WITH_LLVM)
  add_link_options(-fuse-ld=lld)
  # This keeps LLVM's 600 constructors together, so that a start maps few pages of code.
  add_link_options(LINKER:-z,keep-text-section-prefix)
endif()

# ---- Dependencies ----

find_package(Python3 REQUIRED COMPONENTS Interpreter)

# ---- The Zig libraries, which kzig finds in lib/kzig beside or above its executable ----

set(library_dir ${PROJECT_BINARY_DIR}/lib/kzig)
set(zig_lib_parts std compiler_rt compiler_rt.zig compiler/test_runner.zig)
# What the programs of src/tools read when they run, and what they are only compiled from.
set(zig_tool_parts init compiler/configurer.zig compiler/aro/include)
set(zig_tool_sources compiler/Maker compiler/Maker.zig compiler/aro compiler/translate-c compiler/util.zig)

# Unpacks only Zig's library sources from the package. They are the same in the wheel of every platform.
function(fetch_zig_lib folder)
  message(STATUS "Fetching Zig's standard library (ziglang 0.17.0, 100 MB)")
  set(work ${folder}.partial)
  file(REMOVE_RECURSE ${work})
  file(WRITE ${work}/requirements.txt
    "ziglang==0.17.0 --hash=sha256:97079827064a7492cce5541ceb438ae8003ce1e54e399676da2d62fb7a5dc08b\n")
  execute_process(
    COMMAND ${Python3_EXECUTABLE} -m pip download --quiet --disable-pip-version-check --no-deps --require-hashes
            --only-binary=:all: --platform=manylinux2010_x86_64 -r requirements.txt
    WORKING_DIRECTORY ${work} RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "pip could not fetch ziglang 0.17.0; pass -DKZIG_ZIG_LIB=DIR to use a copy of its lib folder")
  endif()
  file(GLOB wheel ${work}/*.whl)
  set(patterns ${zig_lib_parts} ${zig_tool_parts} ${zig_tool_sources})
  # A folder that is part of another would count as not found.
  list(REMOVE_ITEM patterns compiler/aro/include)
  list(TRANSFORM patterns PREPEND ziglang/lib/)
  file(ARCHIVE_EXTRACT INPUT ${wheel} DESTINATION ${work} PATTERNS ziglang/LICENSE ${patterns})
  file(REMOVE_RECURSE ${folder})
  file(RENAME ${work}/ziglang ${folder})
  file(REMOVE_RECURSE ${work})
endfunction()

if(KZIG_ZIG_LIB)
  file(REAL_PATH ${KZIG_ZIG_LIB} zig_lib)
else()
  set(zig_lib ${PROJECT_BINARY_DIR}/ziglang/lib)
  if(NOT EXISTS ${zig_lib}/compiler/Maker.zig)
    fetch_zig_lib(${PROJECT_BINARY_DIR}/ziglang)
  endif()
endif()
if(NOT EXISTS ${zig_lib}/std/lang.zig)
  message(FATAL_ERROR "${zig_lib} is not the lib folder of Zig 0.17.0: it has no std/lang.zig")
endif()

file(MAKE_DIRECTORY ${library_dir})
file(CREATE_LINK ${zig_lib} ${library_dir}/zig SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/lib ${library_dir}/modules SYMBOLIC)

set(chip_tables ${PROJECT_BINARY_DIR}/generated/target/chip_tables.inc)
set(chip_sources x86 nvptx amdgcn spirv aarch64 arm riscv sparc wasm)
list(TRANSFORM chip_sources REPLACE ".+" "${zig_lib}/std/Target/\\0.zig")
add_custom_command(
  OUTPUT ${chip_tables}
  COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/src/target/chip_tables.py ${chip_tables} ${chip_sources}
  DEPENDS src/target/chip_tables.py ${chip_sources}
  VERBATIM)

# ---- The layers: one library for each folder of src/ ----

add_library(common INTERFACE)
target_include_directories(common INTERFACE src)
target_link_libraries(common INTERFACE -lmpfr -lgmp libboost_context.a)

set(layers "")

function(use_precompiled_header target)
  if(target STREQUAL "kzig_support")
    target_precompile_headers(kzig_support PRIVATE src/support/precompiled.h)
  else()
    target_precompile_headers(${target} REUSE_FROM kzig_support)
  endif()
endfunction()

# Makes kzig_NAME from src/NAME. The other arguments are the libraries that it may use. If there is a
# kzig_NAME_core, its objects are taken as they are.
function(add_layer name)
  set(layers ${layers} ${name} PARENT_SCOPE)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/cli/(main\\.cpp$|program/)")
  if(TARGET kzig_${name}_core)
    get_target_property(core_sources kzig_${name}_core SOURCES)
    list(REMOVE_ITEM sources ${core_sources})
    list(APPEND sources $<TARGET_OBJECTS:kzig_${name}_core>)
  endif()
  add_library(kzig_${name} STATIC ${sources})
  target_link_libraries(kzig_${name} PUBLIC ${ARGN})
  use_precompiled_header(kzig_${name})
endfunction()

# Makes kzig_NAME_core, the part of a layer that needs no LLVM, from the files of src/NAME with these stems.
function(add_core name)
  list(TRANSFORM ARGN REPLACE ".+" "src/${name}/\\0.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(kzig_${name}_core OBJECT ${sources})
  target_link_libraries(kzig_${name}_core PRIVATE common)
  use_precompiled_header(kzig_${name}_core)
endfunction()

add_layer(support common)
add_layer(target kzig_support)
add_layer(syntax kzig_target)
add_layer(zir kzig_syntax)
add_layer(astgen kzig_zir)
add_layer(pool kzig_astgen)
add_layer(air kzig_pool)
add_layer(sema kzig_air)
add_core(codegen c/* refusal stored_parts)
add_core(compiler artifacts c_compiler c_output c_sources cache compilation directories job library_cache
  modules options system_libraries)
add_core(cli arguments ast_check build_commands command_table compile compile_flags complete crash heap help
  info_commands link_flags listen/* man_page report source_flags tool_commands translate_c)

add_library(kzig_main OBJECT src/cli/main.cpp)
target_link_libraries(kzig_main PRIVATE common)

target_sources(kzig_target PRIVATE ${chip_tables})
target_include_directories(kzig_target PRIVATE ${PROJECT_BINARY_DIR}/generated)
set_source_files_properties(src/support/version.cpp PROPERTIES COMPILE_DEFINITIONS KZIG_VERSION="${PROJECT_VERSION}")

add_subdirectory(stage1)
if(NOT KZIG_WITH_LLVM)
  return()
endif()

# ---- LLVM, and the layers that kzig1 lacks ----

find_program(LLVM_CONFIG llvm-config-22 REQUIRED)

function(ask_llvm_config result)
  execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  set(${result} ${answer} PARENT_SCOPE)
endfunction()

ask_llvm_config(llvm_include_dir --includedir)
ask_llvm_config(llvm_lib_dir --libdir)
ask_llvm_config(llvm_libs --link-static --libs all)

# LLD registers every back end that LLVM was built with. Those that kzig has no target for get empty functions in their
# place: they would add an eighth to its size, and their constructors to every start.
ask_llvm_config(absent_back_ends --targets-built)
list(REMOVE_ITEM absent_back_ends AArch64 AMDGPU ARM NVPTX RISCV Sparc SPIRV WebAssembly X86)
set(empty_functions "")
foreach(back_end IN LISTS absent_back_ends)
  list(FILTER llvm_libs EXCLUDE REGEX "LLVM${back_end}(AsmParser|CodeGen|Desc|Disassembler|Info)$")
  foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
    string(APPEND empty_functions "extern \"C\" void LLVMInitialize${back_end}${part}() {}\n")
  endforeach()
endforeach()
# So does Polly, which LLVM's link-time optimiser registers but runs only on request.
list(FILTER llvm_libs EXCLUDE REGEX "Polly")
string(APPEND empty_functions [[
#include <llvm/Plugins/PassPlugin.h>
llvm::PassPluginLibraryInfo getPollyPluginInfo() { return {LLVM_PLUGIN_API_VERSION, "", "", [](llvm::PassBuilder&) {}}; }
]])
file(CONFIGURE OUTPUT generated/absent_back_ends.cpp CONTENT "${empty_functions}")
add_library(absent_back_ends STATIC ${PROJECT_BINARY_DIR}/generated/absent_back_ends.cpp)
target_include_directories(absent_back_ends SYSTEM PRIVATE ${llvm_include_dir})

add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${llvm_include_dir})
target_link_directories(llvm INTERFACE ${llvm_lib_dir})
target_link_libraries(llvm INTERFACE -llldELF -llldWasm -llldCommon absent_back_ends ${llvm_libs} libz.a libzstd.a)

# Adds to a target the files that a header of src/ declares. The other arguments are NAME=PATH, as embed.py takes them.
function(embed_files target header)
  string(REGEX REPLACE "h$" cpp source ${PROJECT_BINARY_DIR}/generated/${header})
  set(script ${PROJECT_SOURCE_DIR}/src/support/embed.py)
  list(TRANSFORM ARGN REPLACE "^[^=]+=/" / OUTPUT_VARIABLE paths)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${Python3_EXECUTABLE} ${script} ${source} ${PROJECT_SOURCE_DIR} ${header} ${ARGN}
    DEPENDS ${script} ${paths}
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

add_layer(abi kzig_target)
add_layer(arrays kzig_abi)
add_layer(runtime kzig_abi)
add_layer(codegen kzig_air kzig_abi llvm libSPIRV-Tools.a)
add_layer(link kzig_codegen)
add_layer(sim kzig_codegen kzig_runtime)
add_layer(compiler kzig_sema kzig_link)
add_layer(reference kzig_compiler -lmd4c)
add_layer(cli kzig_reference kzig_sim kzig_arrays)

file(READ src/codegen/wgsl/helpers.wgsl wgsl_helpers)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/codegen/wgsl/helpers.wgsl)
file(CONFIGURE OUTPUT generated/wgsl_helpers.cpp @ONLY CONTENT [[#include "codegen/wgsl/helpers.h"
std::string_view kzig::codegen::wgsl::helperSource() { return R"wgsl(@wgsl_helpers@)wgsl"; }]])
target_sources(kzig_codegen PRIVATE ${PROJECT_BINARY_DIR}/generated/wgsl_helpers.cpp)
set(javascript_dir ${PROJECT_SOURCE_DIR}/src/compiler/javascript/parts)
file(GLOB javascript_parts CONFIGURE_DEPENDS ${javascript_dir}/*.js)
list(TRANSFORM javascript_parts PREPEND kParts[]=)
embed_files(kzig_compiler compiler/javascript/embedded.h ${javascript_parts} kTypes=${javascript_dir}/types.d.ts)
set(profile_dir ${PROJECT_SOURCE_DIR}/src/sim/profile)
embed_files(kzig_sim sim/profile/embedded.h kHtmlTemplate=${profile_dir}/page.html kStyleSheet=${profile_dir}/page.css)

include(src/cli/program/program.cmake)
include(src/reference/reference.cmake)
add_subdirectory(src/api)
add_subdirectory(src/tools)

enable_testing()
add_subdirectory(test)
add_subdirectory(src/packaging)
