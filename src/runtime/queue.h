#pragma once

/// A device that any thread may use. Its own thread does all work on it, in the order that this was asked
/// for.
///
/// Launches go to the driver in batches: the thread enqueues those that are waiting, and settles them when it
/// has other work or none.

#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "runtime/module.h"

namespace kzig::runtime {

/// What some launches did.
struct Tally {
  uint64_t launches = 0;
  /// How long their kernels ran.
  double seconds = 0;
  std::string output = {};
  uint64_t droppedPrints = 0;
};

/// Why the queue has stopped running launches.
struct Stoppage {
  enum class Cause : uint8_t { refused, kernel_failed, device_lost };

  Cause cause;
  std::exception_ptr error;
};

class Queue {
 public:
  /// Calls `open` on the new thread, and passes on what it throws.
  explicit Queue(const std::function<std::unique_ptr<Device>()>& open);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  /// Finishes the work, then frees the buffers and modules, and the device.
  ~Queue();

  /// Only for what any thread may ask.
  const Device& device() const { return *device_; }

  /// The queue owns these until they are released. They throw `DeviceLost` if it is.
  std::weak_ptr<Buffer> allocate(uint64_t size);
  std::weak_ptr<Buffer> borrow(uint64_t address, uint64_t size);
  std::weak_ptr<Module> load(const std::shared_ptr<const abi::Image>& image);
  /// Frees a buffer or module once the work before it is done.
  void release(const void* resident);

  /// Returns at once, unless many launches are waiting. After one that fails, the others are skipped until
  /// `finish` has told of it. Gives a spare for `prepareLaunch`.
  Launch launch(std::shared_ptr<Module> module, Launch launch);

  /// Waits for the launches. Unless one has failed, then calls `work` on the device's thread, and passes on
  /// what that throws. A stoppage is told once, but a lost device stays lost.
  std::optional<Stoppage> finish(const std::function<void()>& work);

  /// As `finish`, with `Device::awaitStream` for its work.
  std::optional<Stoppage> awaitStream(void* stream);

  /// For the launches that have ended since the last call.
  Tally takeTally();

 private:
  /// A launch, or else other work.
  struct Task {
    std::shared_ptr<Module> module = {};
    Launch launch = {};
    std::function<void()> work = {};
  };

  /// The tasks beyond `count` are done, and are kept for their memory.
  struct TaskList {
    std::vector<Task> slots;
    size_t count = 0;
  };

  /// Waits for room, and has `fill` write the task.
  template <typename Fill>
  void add(const Fill& fill);
  void post(std::function<void()> work);
  /// The same, but waits for it and passes on what it throws.
  void call(const std::function<void()>& work);
  void start();
  void close();
  void serve();
  /// Waits for some, and exchanges all that are waiting for `done`. False once the queue is closed and empty.
  bool takeTasks(TaskList& done);
  void perform(Task& task);
  void run(const std::shared_ptr<Module>& module, const Launch& launch);
  /// Waits for the batch, and frees what only it was using.
  void settle();
  /// `explain` gives the `Failure` of a result that has failed.
  void record(uint64_t launches, const LaunchResult& result, const std::function<Failure()>& explain);
  void checkNotLost() const;

  template <typename Resident>
  std::weak_ptr<Resident> adopt(std::shared_ptr<Resident> resident);

  std::mutex mutex_;
  std::condition_variable hasTask_;
  std::condition_variable hasRoom_;
  std::condition_variable hasFinishedCall_;
  TaskList tasks_;
  bool isClosing_ = false;
  Tally tally_;

  // Only the device's thread changes these.
  std::unique_ptr<Device> device_;
  std::unordered_map<const void*, std::shared_ptr<void>> residents_;
  std::optional<Stoppage> stoppage_;
  /// How many launches the driver has been given since the last `settle`.
  uint32_t enqueued_ = 0;
  /// The buffers and modules that those may be using, though they have been released.
  std::vector<std::shared_ptr<void>> inUse_;

  std::thread thread_;
};

}  // namespace kzig::runtime
