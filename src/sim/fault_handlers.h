#pragma once

namespace kzig::sim {

/// While any lives, a signal that kernel code causes ends its group, not the process. Other signals go to the
/// handlers that the process had, and the last one to die puts those back.
class FaultHandlers {
 public:
  FaultHandlers();
  FaultHandlers(const FaultHandlers&) = delete;
  FaultHandlers& operator=(const FaultHandlers&) = delete;
  ~FaultHandlers();
};

}  // namespace kzig::sim
