# The runtime that a Zig program holds, as one object that needs only the C library, and shows only the C API.

add_library(kzig_embedded OBJECT embedded.cpp without_compiler.cpp)
target_link_libraries(kzig_embedded PRIVATE common)

set(embedded_runtime ${library_dir}/runtime.o)
set(embedded_layers kzig_runtime kzig_abi kzig_target kzig_support)
list(TRANSFORM embedded_layers REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE embedded_archives)
set(embedded_objects $<TARGET_OBJECTS:kzig_api> $<TARGET_OBJECTS:kzig_embedded>)
add_custom_command(
  OUTPUT ${embedded_runtime}
  COMMAND ${CMAKE_CXX_COMPILER} -fuse-ld=lld -r -nostdlib -Wl,--force-group-allocation -o ${embedded_runtime}
    ${embedded_objects} ${embedded_archives} -l:libmpfr.a -l:libgmp.a -l:libboost_context.a
    -l:libstdc++.a -l:libgcc_eh.a -l:libgcc.a
  COMMAND ${CMAKE_OBJCOPY} --strip-debug --wildcard --keep-global-symbol=kzig_* ${embedded_runtime}
  DEPENDS kzig_api kzig_embedded ${embedded_objects} ${embedded_layers}
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(embedded_runtime ALL DEPENDS ${embedded_runtime})
add_dependencies(libraries embedded_runtime)
install(FILES ${embedded_runtime} DESTINATION lib/kzig COMPONENT compiler)
