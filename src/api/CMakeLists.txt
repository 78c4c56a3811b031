# The two shared libraries. They lie in lib/, from where libkzig finds lib/kzig as the executable does.

add_library(kzig_api OBJECT boundary.cpp handles.cpp images.cpp running.cpp)
target_link_libraries(kzig_api PRIVATE common)
use_precompiled_header(kzig_api)

# The other arguments are the layers that it holds.
function(add_api_library target file_name source)
  add_library(${target} SHARED ${source})
  target_link_libraries(${target} PRIVATE kzig_api ${ARGN})
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    # Threads may outlive a host's dlclose.
    LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${file_name}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endfunction()

add_api_library(libkzig kzig compiling.cpp kzig_compiler kzig_sim)
add_api_library(libkzig_runtime kzig_runtime without_compiler.cpp kzig_runtime)
set_target_properties(libkzig PROPERTIES EXPORT_NAME library)
set_target_properties(libkzig_runtime PROPERTIES EXPORT_NAME runtime)
add_custom_target(libraries DEPENDS libkzig libkzig_runtime)
