#include "reference/examples.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <utility>

#include "reference/host_programs.h"
#include "reference/stages.h"
#include "reference/workshop.h"
#include "support/failure.h"
#include "support/split_join.h"

namespace kzig::reference {
namespace {

constexpr std::string_view kStagesCommand = "% stages";

/// One command of the sources, and what came of it.
struct Task {
  std::string origin;
  /// Holds the example.
  std::string folder;
  /// kzig's; none for `kStagesCommand`.
  std::vector<std::string> arguments = {};
  bool mustFail = false;

  std::vector<Block> result = {};
  std::exception_ptr failure = {};

  bool has(std::string_view argument) const { return std::ranges::count(arguments, argument) != 0; }
  bool isPlainRun() const {
    return arguments.size() == 2 && arguments[0] == "run" && arguments[1] == kExampleFile;
  }
  bool isLaunchOnAnyGpu() const { return has("launch") && !has("-target") && !has("-mcpu"); }
};

Task makeTask(const Block& command, const Block* example, const Workshop& workshop) {
  if (example == nullptr) throw Failure(fmt::format("{}: a command must follow an example", command.origin));
  Task task = {.origin = command.origin, .folder = workshop.addExample(example->text, command.origin)};
  if (command.text == kStagesCommand) return task;
  if (!command.text.starts_with("$ kzig ") && !command.text.starts_with("! kzig ")) {
    throw Failure(
        fmt::format("{}: expected '$ kzig ...', '! kzig ...' or '{}'", command.origin, kStagesCommand));
  }
  std::vector<std::string_view> words = split(command.text, ' ');
  std::erase(words, "");
  task.arguments.assign(words.begin() + 2, words.end());
  task.mustFail = words.front() == "!";
  return task;
}

/// Every list of blocks, in the order of the page.
std::vector<std::vector<Block>*> textsOf(Page& page) {
  std::vector<std::vector<Block>*> texts = {&page.introduction};
  for (Topic& topic : page.topics) {
    texts.push_back(&topic.introduction);
    for (Entry& entry : topic.entries) texts.push_back(&entry.blocks);
  }
  return texts;
}

class Runner {
 public:
  /// Adds a task for each command.
  void plan(const std::vector<Block>& blocks) {
    const Block* example = nullptr;
    for (const Block& block : blocks) {
      // An entry starts with its signature, which is no example.
      if (block.language == "zig" && &block != blocks.data()) example = &block;
      if (block.kind != Block::Kind::command) continue;
      const Task& task = tasks_.emplace_back(makeTask(block, example, workshop_));
      if (task.isPlainRun()) hostPrograms_.add(task.folder);
    }
  }

  /// Returns the tasks in the order that they were planned. Once one has failed, it starts no more, and
  /// throws.
  std::vector<Task> run(uint32_t jobs) {
    // One thread builds the host's programs while the others have work that need not wait for that.
    std::vector<Task*> queue;
    for (Task& task : tasks_) queue.push_back(&task);
    const auto hostTasks = std::ranges::partition(queue, [](Task* task) { return !task->isPlainRun(); });
    if (!hostTasks.empty()) std::swap(queue.front(), hostTasks.front());

    std::atomic<size_t> next = 0;
    const auto work = [&] {
      for (size_t index = next++; index < queue.size(); index = next++) {
        try {
          queue[index]->result = perform(*queue[index]);
        } catch (const std::exception&) {
          queue[index]->failure = std::current_exception();
          next = queue.size();
        }
      }
    };
    std::vector<std::jthread> threads;
    while (threads.size() < std::min<size_t>(jobs, queue.size())) threads.emplace_back(work);
    threads.clear();
    for (const Task& task : tasks_) {
      if (task.failure) std::rethrow_exception(task.failure);
    }
    return std::move(tasks_);
  }

 private:
  std::vector<Block> perform(const Task& task) {
    if (task.arguments.empty()) return listStages(workshop_, task.folder, task.origin);
    const std::string output = outputOf(task, task.arguments);
    std::string text = transcript(task.arguments, output);
    if (task.isLaunchOnAnyGpu()) text += differingLaunches(task, output);
    return {{.kind = Block::Kind::code, .text = std::move(text), .language = "console"}};
  }

  /// Transcripts of the launch on those targets where it does not give the `usual` output.
  std::string differingLaunches(const Task& task, std::string_view usual) {
    std::string text;
    for (const GpuTarget& target : std::span(kGpuTargets).subspan(1)) {
      std::vector<std::string> arguments = task.arguments;
      std::ranges::copy(target.flags(), std::back_inserter(arguments));
      if (const std::string output = outputOf(task, arguments); output != usual)
        text += transcript(arguments, output);
    }
    return text;
  }

  std::string outputOf(const Task& task, const std::vector<std::string>& arguments) {
    Outcome outcome =
        task.isPlainRun() ? hostPrograms_.run(task.folder) : workshop_.kzig(task.folder, arguments);
    if (outcome.status.signal == 0 && outcome.status.succeeded() != task.mustFail)
      return std::move(outcome.output);
    throw Failure(fmt::format("{}: the example should {}, but ended with {}:\n{}", task.origin,
                              task.mustFail ? "fail" : "succeed", toText(outcome.status),
                              transcript(arguments, outcome.output)));
  }

  static std::string transcript(const std::vector<std::string>& arguments, std::string_view output) {
    std::string text = fmt::format("$ kzig {}\n", join(arguments, " "));
    for (const std::string_view line : linesOf(output)) text.append(line).append("\n");
    return text;
  }

  Workshop workshop_;
  HostPrograms hostPrograms_{workshop_};
  std::vector<Task> tasks_;
};

/// Commands that follow each other share one transcript.
void appendResult(std::vector<Block>& blocks, const std::vector<Block>& result) {
  for (const Block& block : result) {
    if (block.language == "console" && blocks.back().language == "console") {
      blocks.back().text += block.text;
    } else {
      blocks.push_back(block);
    }
  }
}

}  // namespace

void runExamples(Page& page, uint32_t jobs) {
  Runner runner;
  for (const std::vector<Block>* blocks : textsOf(page)) runner.plan(*blocks);
  const std::vector<Task> tasks = runner.run(jobs);

  auto task = tasks.begin();
  for (std::vector<Block>* blocks : textsOf(page)) {
    for (Block& block : std::exchange(*blocks, {})) {
      if (block.kind == Block::Kind::command) {
        appendResult(*blocks, task++->result);
      } else {
        blocks->push_back(std::move(block));
      }
    }
  }
}

}  // namespace kzig::reference
