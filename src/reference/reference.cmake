# What `kzig doc` adds to the build. This is included once the target kzig exists.

file(GLOB reference_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/doc/reference/[0-9]*.md)
set(reference_assets page.html page.css page.js)
list(TRANSFORM reference_assets PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
set(reference_embedded ${PROJECT_BINARY_DIR}/generated/reference/embedded.cpp)
add_custom_command(
  OUTPUT ${reference_embedded}
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/embed.py ${reference_embedded} ${PROJECT_SOURCE_DIR}
          ${reference_sources}
  DEPENDS ${CMAKE_CURRENT_LIST_DIR}/embed.py ${reference_sources} ${PROJECT_SOURCE_DIR}/doc/reference.md
          ${reference_assets}
  VERBATIM)
target_sources(kzig_reference PRIVATE ${reference_embedded})

# A builtin or a public name of `gpu` that has no entry fails the build, and so does the reverse.
file(GLOB gpu_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/gpu.zig ${PROJECT_SOURCE_DIR}/lib/gpu/*.zig
  ${PROJECT_SOURCE_DIR}/lib/gpu/host/*.zig)
set_property(TARGET kzig APPEND PROPERTY LINK_DEPENDS ${gpu_sources})
add_custom_command(TARGET kzig POST_BUILD COMMAND kzig doc --check VERBATIM)
