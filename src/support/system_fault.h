#pragma once

#include "support/bug.h"

namespace kzig {

/// A failure that no source, flag or file can cause: the system lacks a part, or a call that was made
/// correctly has failed. It is shown as any `UserError` is, but no test is expected to provoke it.
class SystemFault : public UserError {
 public:
  using UserError::UserError;
};

}  // namespace kzig
