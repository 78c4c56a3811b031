#pragma once

namespace kzig::cli {

/// Has the main thread's heap use huge pages, where the system gives them on request. With small pages,
/// faults take a third of a compilation. Call it before any thread starts.
void preferHugePagesForHeap();

}  // namespace kzig::cli
