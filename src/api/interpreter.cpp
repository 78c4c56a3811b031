// Linked with a program's start code, this lets the system run a shared library as that program.

extern "C" [[gnu::section(".interp"), gnu::used, gnu::retain]] const char kInterpreter[] =
    "/lib64/ld-linux-x86-64.so.2";
