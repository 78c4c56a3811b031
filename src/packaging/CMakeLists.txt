# What is installed, and the packages of it. kzig finds lib/kzig from bin/, so those two names are fixed.

include(CMakePackageConfigHelpers)

set(doc_dir share/doc/kzig)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME compiler)

# ---- The compiler and its libraries ----

install(TARGETS kzig EXPORT kzigTargets DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/lib/ DESTINATION lib/kzig/modules
  PATTERN *.py EXCLUDE PATTERN __pycache__ EXCLUDE)

# The other arguments are paths in Zig's lib folder.
function(install_zig_parts component)
  foreach(part IN LISTS ARGN)
    cmake_path(GET part PARENT_PATH parent)
    if(IS_DIRECTORY ${zig_lib}/${part})
      install(DIRECTORY ${zig_lib}/${part} DESTINATION lib/kzig/zig/${parent} COMPONENT ${component})
    else()
      install(FILES ${zig_lib}/${part} DESTINATION lib/kzig/zig/${parent} COMPONENT ${component})
    endif()
  endforeach()
endfunction()

install_zig_parts(compiler ${zig_lib_parts})
# The GPU kit leaves this component out.
install_zig_parts(tools ${zig_tool_parts})

# ---- The C libraries ----

# The GPU kit has no room for a second copy of LLVM, and leaves this component out.
install(TARGETS libkzig EXPORT kzigTargets DESTINATION lib COMPONENT library)
install(TARGETS libkzig_runtime EXPORT kzigTargets DESTINATION lib)
install(FILES ${PROJECT_SOURCE_DIR}/src/api/include/kzig.h DESTINATION include)

function(install_pkg_config pc_name pc_library pc_description)
  configure_file(kzig.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${pc_name}.pc DESTINATION lib/pkgconfig)
endfunction()

install_pkg_config(kzig kzig "Compiles Zig kernels, and runs them on GPUs or the simulator")
install_pkg_config(kzig_runtime kzig_runtime "Runs kernels that kzig has compiled")

# ---- The CMake package ----

write_basic_package_version_file(kzigConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(EXPORT kzigTargets NAMESPACE kzig:: DESTINATION lib/cmake/kzig)
install(FILES kzigConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/kzigConfigVersion.cmake DESTINATION lib/cmake/kzig)

# ---- The manual, the man page and completion ----

install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${doc_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/doc DESTINATION ${doc_dir})

install(CODE "execute_process(COMMAND \"$<TARGET_FILE:kzig>\" help --man
  OUTPUT_FILE \"${CMAKE_CURRENT_BINARY_DIR}/kzig.1\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kzig.1 DESTINATION share/man/man1)

install(FILES completion/kzig.bash DESTINATION share/bash-completion/completions RENAME kzig)
install(FILES completion/kzig.zsh DESTINATION share/zsh/vendor-completions RENAME _kzig)
install(FILES completion/kzig.fish DESTINATION share/fish/vendor_completions.d)

# ---- Licences ----

# A lib folder that a distribution installed has its licence elsewhere, and cannot be packaged.
file(REAL_PATH ${zig_lib}/../LICENSE zig_licence)
install(FILES ${zig_licence} DESTINATION ${doc_dir}/licenses RENAME Zig OPTIONAL)
if(NOT EXISTS ${zig_licence} OR NOT EXISTS /etc/debian_version)
  message(STATUS "No packages can be made: they take licences from Debian, and from beside Zig's lib folder")
  return()
endif()

function(install_licence name file)
  file(REAL_PATH ${file} file)
  install(FILES ${file} DESTINATION ${doc_dir}/licenses RENAME ${name})
endfunction()

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${doc_dir} RENAME copyright)
# All that is linked statically or compiled in from headers, as Debian describes the version that was used.
file(GLOB boost_licence /usr/share/doc/libboost-context?*-dev/copyright)
list(GET boost_licence -1 boost_licence)
install_licence(Boost ${boost_licence})
install_licence(fmt /usr/share/doc/libfmt-dev/copyright)
install_licence(GMP /usr/share/doc/libgmp-dev/copyright)
install_licence(libstdc++ /usr/share/doc/libstdc++6/copyright)
install_licence(LLD /usr/share/doc/liblld-22-dev/copyright)
install_licence(LLVM /usr/share/doc/llvm-22-dev/copyright)
install_licence(MPFR /usr/share/doc/libmpfr-dev/copyright)
install_licence(nlohmann-json /usr/share/doc/nlohmann-json3-dev/copyright)
install_licence(OpenCL-Headers /usr/share/doc/opencl-c-headers/copyright)
install_licence(SPIRV-Headers /usr/share/doc/spirv-headers/copyright)
install_licence(SPIRV-Tools /usr/share/doc/spirv-tools/copyright)
install_licence(Vulkan-Headers /usr/share/doc/libvulkan-dev/copyright)
install_licence(xxHash /usr/share/doc/libxxhash-dev/copyright)
install_licence(zlib /usr/share/doc/zlib1g-dev/copyright)
install_licence(zstd /usr/share/doc/libzstd-dev/copyright)
# Several of those only refer to this text.
install_licence(Apache-2.0 /usr/share/common-licenses/Apache-2.0)

# ---- The packages ----

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME kzig-${PROJECT_VERSION}-x86_64-linux)
set(CPACK_PACKAGE_CONTACT "The kzig contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Zig compiler for GPUs")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "kzig compiles Zig kernels for NVIDIA, AMD, Vulkan and OpenCL, and runs and
tests them without a GPU.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# For -lc, and for the drivers that are loaded at run time.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libc6-dev, libvulkan1, ocl-icd-libopencl1")
include(CPack)
