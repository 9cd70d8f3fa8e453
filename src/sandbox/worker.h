#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sandbox/channel.h"

namespace hushpage::sandbox {

/// What a worker is started for, such as {"ocr", "fas+eng"}.
struct Role {
  std::string name;
  std::string argument;
  bool operator==(const Role&) const = default;
};

/// The worker has ended before it answered, for whatever reason.
class WorkerLost : public Error {
 public:
  explicit WorkerLost(const std::string& message) : Error(ErrorCode::input, message) {}
};

/// A worker process, as its parent sees it. It is killed when this goes.
class Worker {
 public:
  /// Returns when the worker has locked itself in. `program` is for tests.
  explicit Worker(Role role, const std::filesystem::path& program = worker_program());
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Within the time that the thread's Scope has left. `answer` takes the worker's own questions.
  Message ask(const Message& question, const Answerer& answer = {});

  const Role& role() const { return role_; }
  /// The layers of the sandbox that are in force.
  const std::vector<std::string>& layers() const { return layers_; }
  /// False after a failed exchange, if it has died, and in a fork of its parent.
  bool is_ready() const;
  /// For an Answerer that asks back.
  Channel& channel() { return channel_; }

  /// HUSHPAGE_WORKER, or our own.
  static std::filesystem::path worker_program();

 private:
  struct Process {
    Process(const Role& role, const std::filesystem::path& program);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() { end(); }
    /// Gives the status, as `waitpid` does, unless a host program has collected it.
    std::optional<int> end();

    pid_t id = 0;
    const pid_t parent = getpid();
    std::unique_ptr<Descriptor> channel, files, lifeline;
  };

  void wait(short events);
  void serve_file_request() const;
  [[noreturn]] void report_loss();

  Role role_;
  Process process_;
  Channel channel_;
  std::vector<std::string> readable_folders_, layers_;
};

}  // namespace hushpage::sandbox
