#include "runtime/queue.h"

#include <utility>

#include "runtime/failures.h"
#include "support/stack.h"

namespace kzig::runtime {
namespace {

/// A host that launches faster than the device runs is held up here, so that its memory does not grow. As
/// many again may be with the device's thread.
constexpr size_t kMostTasks = 512;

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
  for (TaskList tasks; takeTasks(tasks);) {
    for (Task& task : std::span(tasks.slots).first(tasks.count)) {
      perform(task);
      // It may hold the last reference to something, which only this thread may free.
      task.module.reset();
      task.launch.buffers.clear();
      task.work = nullptr;
    }
  }
  residents_.clear();
  device_.reset();
}

bool Queue::takeTasks(TaskList& done) {
  done.count = 0;
  std::unique_lock lock(mutex_);
  if (tasks_.count == 0) {
    lock.unlock();
    settle();
    lock.lock();
  }
  hasTask_.wait(lock, [&] { return tasks_.count != 0 || isClosing_; });
  std::swap(tasks_, done);
  lock.unlock();
  hasRoom_.notify_all();
  return done.count != 0;
}

template <typename Fill>
void Queue::add(const Fill& fill) {
  std::unique_lock lock(mutex_);
  hasRoom_.wait(lock, [&] { return tasks_.count < kMostTasks; });
  if (tasks_.count == tasks_.slots.size()) tasks_.slots.emplace_back();
  fill(tasks_.slots[tasks_.count]);
  const bool isFirst = tasks_.count++ == 0;
  lock.unlock();
  if (isFirst) hasTask_.notify_one();
}

void Queue::post(std::function<void()> work) {
  add([&](Task& task) { task.work = std::move(work); });
}

void Queue::call(const std::function<void()>& work) {
  std::exception_ptr error;
  bool isDone = false;
  post([&] {
    settle();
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
  call([&] {
    checkNotLost();
    buffer = adopt<Buffer>(device_->allocate(size, "a buffer"));
  });
  return buffer;
}

std::weak_ptr<Buffer> Queue::borrow(uint64_t address, uint64_t size) {
  std::weak_ptr<Buffer> buffer;
  call([&] {
    checkNotLost();
    buffer = adopt<Buffer>(device_->borrow(address, size));
  });
  return buffer;
}

std::weak_ptr<Module> Queue::load(const std::shared_ptr<const abi::Image>& image) {
  std::weak_ptr<Module> module;
  call([&] {
    checkNotLost();
    module = adopt(std::make_shared<Module>(*device_, image));
  });
  return module;
}

void Queue::checkNotLost() const {
  if (!stoppage_ || stoppage_->cause != Stoppage::Cause::device_lost) return;
  try {
    std::rethrow_exception(stoppage_->error);
  } catch (const Failure& cause) {
    throw DeviceLost(cause);
  }
}

void Queue::release(const void* resident) {
  post([this, resident] {
    // A kernel may reach a buffer that is none of its arguments.
    auto released = residents_.extract(resident);
    if (enqueued_ != 0 && released) inUse_.push_back(std::move(released.mapped()));
  });
}

Launch Queue::launch(std::shared_ptr<Module> module, Launch launch) {
  add([&](Task& task) {
    task.module = std::move(module);
    std::swap(task.launch, launch);
  });
  return launch;
}

void Queue::perform(Task& task) {
  if (task.work) return task.work();
  if (enqueued_ == kMostEnqueued) settle();
  if (stoppage_) return;
  try {
    run(task.module, task.launch);
  } catch (...) {
    // An earlier launch may have failed first, and be the cause.
    settle();
    if (!stoppage_) stoppage_ = {Stoppage::Cause::refused, std::current_exception()};
  }
}

void Queue::run(const std::shared_ptr<Module>& module, const Launch& launch) {
  if (module->enqueue(launch)) {
    ++enqueued_;
    // Another thread may have released these while the launch was on its way here.
    if (!residents_.contains(module.get())) inUse_.push_back(module);
    for (const NamedBuffer& named : launch.buffers) {
      if (!residents_.contains(named.buffer.get())) inUse_.push_back(named.buffer);
    }
    return;
  }
  settle();
  if (stoppage_) return;
  const LaunchResult result = module->run(launch);
  record(1, result, [&] { return module->explain(result); });
}

void Queue::settle() {
  if (enqueued_ == 0) return;
  const uint32_t launches = std::exchange(enqueued_, 0);
  try {
    const LaunchResult result = {device_->settle(), {}};
    record(launches, result, [&] { return failureOf(result.outcome.fault.value_or(Fault()), {}); });
  } catch (...) {
    stoppage_ = {Stoppage::Cause::refused, std::current_exception()};
  }
  inUse_.clear();
}

void Queue::record(uint64_t launches, const LaunchResult& result, const std::function<Failure()>& explain) {
  if (result.hasFailed()) {
    stoppage_ = {result.outcome.isDeviceLost ? Stoppage::Cause::device_lost : Stoppage::Cause::kernel_failed,
                 std::make_exception_ptr(explain())};
  }
  const std::scoped_lock lock(mutex_);
  tally_.launches += launches;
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

std::optional<Stoppage> Queue::awaitStream(void* stream) {
  return finish([&] { device_->awaitStream(stream); });
}

Tally Queue::takeTally() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(tally_, {});
}

}  // namespace kzig::runtime
