# kzig1 lies beside kzig, where both find lib/kzig.
add_executable(kzig1 without_llvm.cpp)
target_link_libraries(kzig1 PRIVATE kzig_main kzig_cli_core kzig_compiler_core kzig_codegen_core kzig_sema)
set_target_properties(kzig1 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
