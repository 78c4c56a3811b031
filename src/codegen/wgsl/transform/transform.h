#pragma once

/// The transformations of a function's tree.

#include "codegen/wgsl/tree.h"

namespace kzig::codegen::wgsl {

/// Removes the statements that do nothing, and writes the others in their plainest form.
void tidy(Function& function);

/// Moves the value of each variable that is assigned once and read once to where it is read, while the line
/// stays short.
void inlineExpressions(Function& function);

/// Makes one variable of two if the first is only filled in order to be copied to the second.
void coalesceVariables(Function& function);

/// Leaves every barrier in control flow that WGSL's uniformity analysis accepts. There must be no `return`.
/// Gives whether that took `any_item` of `helpers.wgsl`.
bool makeBarriersUniform(Function& function);

/// Turns an `if` that holds the rest of the function into an early return.
void returnEarly(Function& function);

}  // namespace kzig::codegen::wgsl
