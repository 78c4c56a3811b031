#pragma once

#include "driver/arguments.h"

// Each command reads the words after its name and returns the exit status. A failure with no source line is
// thrown as a `UserError`.

namespace kzig::driver {

// build_commands.cpp
int buildObjCommand(Arguments& arguments);
int buildLibCommand(Arguments& arguments);
int buildExeCommand(Arguments& arguments);
int runCommand(Arguments& arguments);
int testCommand(Arguments& arguments);

// launch.cpp
int launchCommand(Arguments& arguments);
std::string launchHelp();
int devicesCommand(Arguments& arguments);

// ast_check.cpp
int astCheckCommand(Arguments& arguments);
std::string astCheckHelp();

// info_commands.cpp
/// For a command that takes no arguments.
void expectNoMore(Arguments& arguments);
int targetsCommand(Arguments& arguments);
int envCommand(Arguments& arguments);
int versionCommand(Arguments& arguments);

}  // namespace kzig::driver
