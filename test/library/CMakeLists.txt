# Programs that use libkzig as any host would. test/runner/library.py runs them.

add_executable(library_tests EXCLUDE_FROM_ALL bound_test.cpp images_test.cpp running_test.cpp)
target_link_libraries(library_tests PRIVATE catch_main libkzig)
target_compile_definitions(library_tests PRIVATE RELEASE_DIR="${CMAKE_CURRENT_SOURCE_DIR}/release/")
target_compile_options(library_tests PRIVATE -O0)

add_executable(library_stress EXCLUDE_FROM_ALL stress.cpp)
target_link_libraries(library_stress PRIVATE libkzig)
# ASan's allocator finds the leaks of a library that was built without it too.
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES -fsanitize)
  target_link_options(library_stress PRIVATE -fsanitize=address)
endif()

add_dependencies(unit_tests library_tests library_stress libkzig_runtime)
