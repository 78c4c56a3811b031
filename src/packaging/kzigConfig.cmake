# What find_package(kzig) gives: the executable `kzig::kzig`, the libraries `kzig::library` and `kzig::runtime`,
# and `kzig_add_kernels`.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(kzig_FOUND FALSE)
  set(kzig_NOT_FOUND_MESSAGE "kzig needs CMake 3.20, the first to read depfiles for Make as well as Ninja")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/kzigTargets.cmake)

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# The flags that declare each `name=file.zig`, and let it import all but the first.
function(_kzig_module_flags result root)
  set(dependencies ${ARGN})
  list(TRANSFORM dependencies REPLACE "^([^=]*)=.*" "--dep=\\1")
  set(flags "")
  foreach(module IN LISTS root ARGN)
    if(NOT module MATCHES "^([^=]+)=(.+)")
      message(FATAL_ERROR "kzig_add_kernels: expected name=file.zig after MODULES, found '${module}'")
    endif()
    cmake_path(ABSOLUTE_PATH CMAKE_MATCH_2 NORMALIZE OUTPUT_VARIABLE file)
    list(APPEND flags ${dependencies} -M${CMAKE_MATCH_1}=${file})
  endforeach()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# kzig_add_kernels(NAME SOURCE file.zig TARGET arch-os [CPU chip] [OPTIMIZE mode]
#                  [MODULES name=file.zig...] [OPTIONS flag...])
#
# Compiles the kernels of one root file to NAME.ptx, .hsaco, .spv, .dxil or .wgsl in the current binary folder,
# and sets NAME_FILE to that path. NAME.h and NAME.json describe them. A program that links the target NAME is
# built after them, and can include the header. The root file and each module can import every module.
function(kzig_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE;TARGET;CPU;OPTIMIZE" "MODULES;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "kzig_add_kernels(${name}): unexpected argument '${arg_UNPARSED_ARGUMENTS}'")
  endif()
  if(NOT DEFINED arg_SOURCE)
    message(FATAL_ERROR "kzig_add_kernels(${name}): expected SOURCE and a .zig file")
  endif()

  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  if(arg_TARGET MATCHES "^nvptx64-")
    set(command build-obj)
    set(code ${stem}.ptx)
  elseif(arg_TARGET MATCHES "^amdgcn-")
    set(command build-lib -dynamic)
    set(code ${stem}.hsaco)
  elseif(arg_TARGET MATCHES "^spirv64-")
    set(command build-obj)
    set(code ${stem}.spv)
  elseif(arg_TARGET MATCHES "^(dxil|wgsl)-")
    set(command build-obj)
    set(code ${stem}.${CMAKE_MATCH_1})
  else()
    message(FATAL_ERROR "kzig_add_kernels(${name}): expected TARGET and a GPU target, found '${arg_TARGET}'")
  endif()

  list(APPEND command -target ${arg_TARGET})
  if(DEFINED arg_CPU)
    list(APPEND command -mcpu ${arg_CPU})
  endif()
  if(NOT DEFINED arg_OPTIMIZE)
    set(arg_OPTIMIZE $<IF:$<CONFIG:Debug>,debug,fast>)
  endif()

  cmake_path(ABSOLUTE_PATH arg_SOURCE NORMALIZE)
  _kzig_module_flags(modules ${name}=${arg_SOURCE} ${arg_MODULES})
  add_custom_command(
    OUTPUT ${code} ${stem}.h ${stem}.json
    COMMAND kzig::kzig ${command} -O ${arg_OPTIMIZE} --name ${name} -femit-bin=${code} -femit-h=${stem}.h
            -femit-kernel-info=${stem}.json -femit-depfile=${stem}.d ${arg_OPTIONS} ${modules}
    DEPENDS kzig::kzig ${arg_SOURCE}
    DEPFILE ${stem}.d
    COMMENT "Compiling kernels ${name}"
    VERBATIM)
  add_library(${name} INTERFACE ${code} ${stem}.h)
  target_include_directories(${name} INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
  set(${name}_FILE ${code} PARENT_SCOPE)
endfunction()

cmake_policy(POP)
