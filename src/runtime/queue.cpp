#include "runtime/queue.h"

#include <utility>

#include "support/stack.h"

namespace kzig::runtime {
namespace {

/// A host that launches faster than the device runs is held up here, so that its memory does not grow.
constexpr size_t kMostTasks = 1024;

}  // namespace

Queue::Queue(const std::function<std::unique_ptr<Device>()>& open) : thread_(&Queue::start, this) {
  try {
    call([&] { device_ = open(); });
  } catch (...) {
    close();
    throw;
  }
}

Queue::~Queue() { close(); }

void Queue::start() {
  try {
    // A driver's compiler recurses as deeply as the module is nested.
    runOnLargeStack([&] { serve(); });
  } catch (const std::bad_alloc&) {
    // There is no address space for that stack.
    serve();
  }
}

void Queue::close() {
  {
    const std::scoped_lock lock(mutex_);
    isClosing_ = true;
  }
  hasTask_.notify_one();
  thread_.join();
}

void Queue::serve() {
  while (true) {
    std::unique_lock lock(mutex_);
    hasTask_.wait(lock, [&] { return !tasks_.empty() || isClosing_; });
    if (tasks_.empty()) break;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    hasRoom_.notify_one();
    task();
  }
  residents_.clear();
  device_.reset();
}

void Queue::post(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  hasRoom_.wait(lock, [&] { return tasks_.size() < kMostTasks; });
  tasks_.push_back(std::move(task));
  lock.unlock();
  hasTask_.notify_one();
}

void Queue::call(const std::function<void()>& work) {
  std::exception_ptr error;
  bool isDone = false;
  post([&] {
    try {
      work();
    } catch (...) {
      error = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    isDone = true;
    hasFinishedCall_.notify_all();
  });
  std::unique_lock lock(mutex_);
  hasFinishedCall_.wait(lock, [&] { return isDone; });
  if (error) std::rethrow_exception(error);
}

template <typename Resident>
std::weak_ptr<Resident> Queue::adopt(std::shared_ptr<Resident> resident) {
  residents_.emplace(resident.get(), resident);
  return resident;
}

std::weak_ptr<Buffer> Queue::allocate(uint64_t size) {
  std::weak_ptr<Buffer> buffer;
  call([&] { buffer = adopt<Buffer>(device_->allocate(size, "a buffer")); });
  return buffer;
}

std::weak_ptr<Module> Queue::load(const std::shared_ptr<const abi::Image>& image) {
  std::weak_ptr<Module> module;
  call([&] { module = adopt(std::make_shared<Module>(*device_, image)); });
  return module;
}

void Queue::release(const void* resident) {
  post([this, resident] { residents_.erase(resident); });
}

void Queue::launch(std::shared_ptr<Module> module, Launch launch) {
  post([this, module = std::move(module), launch = std::move(launch)] {
    if (stoppage_) return;
    try {
      run(*module, launch);
    } catch (...) {
      stoppage_ = {Stoppage::Cause::refused, std::current_exception()};
    }
  });
}

void Queue::run(Module& module, const Launch& launch) {
  const LaunchResult result = module.run(launch);
  if (result.hasFailed()) {
    stoppage_ = {result.outcome.isDeviceLost ? Stoppage::Cause::device_lost : Stoppage::Cause::kernel_failed,
                 std::make_exception_ptr(module.explain(result))};
  }
  const std::scoped_lock lock(mutex_);
  ++tally_.launches;
  tally_.seconds += result.outcome.seconds;
  tally_.output += result.messages.output;
  tally_.droppedPrints += result.messages.dropped;
}

std::optional<Stoppage> Queue::finish(const std::function<void()>& work) {
  std::optional<Stoppage> stoppage;
  call([&] {
    stoppage = stoppage_;
    if (!stoppage) return work();
    if (stoppage->cause != Stoppage::Cause::device_lost) stoppage_.reset();
  });
  return stoppage;
}

Tally Queue::takeTally() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(tally_, {});
}

}  // namespace kzig::runtime
