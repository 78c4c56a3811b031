# The program kzig. The sources of this folder change the whole process, so no library may have them.

add_library(kzig_program OBJECT ${CMAKE_CURRENT_LIST_DIR}/operator_new.cpp ${CMAKE_CURRENT_LIST_DIR}/zeroed_data.cpp)
target_link_libraries(kzig_program PRIVATE common)

function(add_kzig_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE kzig_program kzig_main kzig_cli)
  # Binding the shared ones would take an eighth of the start-up.
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
endfunction()

add_kzig_program(kzig)

if(KZIG_ORDER_FUNCTIONS)
  find_program(VALGRIND valgrind REQUIRED)
  add_kzig_program(kzig_unordered EXCLUDE_FROM_ALL)
  # Valgrind may not know the libraries' version of DWARF.
  target_link_options(kzig_unordered PRIVATE LINKER:--strip-debug)

  # A change of the sources does not make the list again, since an old one costs only a little time.
  set(order ${PROJECT_BINARY_DIR}/generated/function_order.txt)
  add_custom_command(
    OUTPUT ${order}
    COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/function_order.py $<TARGET_FILE:kzig_unordered> ${order}
    DEPENDS ${CMAKE_CURRENT_LIST_DIR}/function_order.py ${CMAKE_CURRENT_LIST_DIR}/typical_kernels.zig
    VERBATIM)
  target_sources(kzig PRIVATE ${order})
  set_property(TARGET kzig APPEND PROPERTY LINK_DEPENDS ${order})
  target_link_options(kzig PRIVATE LINKER:--symbol-ordering-file=${order},--no-warn-symbol-ordering)
endif()
