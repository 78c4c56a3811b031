# What `kzig doc` adds to the build. This is included once the target kzig exists.

file(GLOB reference_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/doc/reference/[0-9]*.md)
list(TRANSFORM reference_sources PREPEND kSources[]=)
embed_files(kzig_reference reference/embedded.h ${reference_sources}
  kFinishedPage=${PROJECT_SOURCE_DIR}/doc/reference.md kHtmlTemplate=${CMAKE_CURRENT_LIST_DIR}/page.html
  kStyleSheet=${CMAKE_CURRENT_LIST_DIR}/page.css kScript=${CMAKE_CURRENT_LIST_DIR}/page.js)

# A builtin or a public name of `gpu` that has no entry fails the build, and so does the reverse.
file(GLOB gpu_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/gpu.zig ${PROJECT_SOURCE_DIR}/lib/gpu/*.zig
  ${PROJECT_SOURCE_DIR}/lib/gpu/host/*.zig)
set_property(TARGET kzig APPEND PROPERTY LINK_DEPENDS ${gpu_sources})
add_custom_command(TARGET kzig POST_BUILD COMMAND kzig doc --check VERBATIM)
