#include "sandbox/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "base/limits.h"
#include "base/platform.h"
#include "base/scratch_file.h"
#include "hushpage/version.h"
#include "sandbox/protocol.h"
#include "sandbox/scope.h"

namespace hushpage::sandbox {
namespace {

namespace fs = std::filesystem;

// All that a worker gets of the environment, which may hold a passphrase or a token.
constexpr const char* kPassedVariables[] = {
    "HUSHPAGE_PDFIUM", "HUSHPAGE_TESSERACT", "TESSDATA_PREFIX", "LIBHEIF_PLUGIN_PATH",
    "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH",  "TMPDIR"};

[[noreturn]] void fail_to_start(const fs::path& program, const std::string& cause) {
  fail(ErrorCode::internal, "cannot start the program that reads files, ", program, ": ", cause);
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// `descriptors` become kChannelSocket and the two after it.
pid_t spawn(const fs::path& program, const Role& role, const std::array<int, 3>& descriptors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // By way of higher numbers, since one of them may have the number that another is to get.
  const int spare = std::max(std::ranges::max(descriptors), kLifeline) + 1;
  for (int i = 0; i < std::ssize(descriptors); ++i)
    posix_spawn_file_actions_adddup2(&actions, descriptors[i], spare + i);
  for (int i = 0; i < std::ssize(descriptors); ++i)
    posix_spawn_file_actions_adddup2(&actions, spare + i, kChannelSocket + i);

  // In a session of its own it has no terminal, and Ctrl-C reaches only the parent.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGIO);
  posix_spawnattr_setsigdefault(&attributes, &signals);

  std::vector<std::string> arguments = {program, role.name, role.argument};
  // Without a time zone, glibc tries to open /etc/localtime for every date in an archive.
  std::vector<std::string> variables = {"TZ=UTC0"};
  for (const char* name : kPassedVariables) {
    if (const auto value = environment(name)) variables.push_back(concat(name, '=', *value));
  }
  pid_t id = 0;
  errno = posix_spawn(&id, program.c_str(), &actions, &attributes, pointers_to(arguments).data(),
                      pointers_to(variables).data());
  const std::string problem = errno != 0 ? last_system_error() : "";
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (!problem.empty()) fail_to_start(program, problem);
  return id;
}

// A format may go on without a part that is faulty. Anything else ends the worker's task.
bool is_fault_of_a_part(const Error& error) {
  return (error.code() == ErrorCode::input || error.code() == ErrorCode::password) &&
         dynamic_cast<const LimitError*>(&error) == nullptr;
}

// The path is judged and opened without its "..", so a link cannot be used to climb out.
int open_to_read(const fs::path& asked, const std::vector<std::string>& folders) {
  const std::string path = asked.lexically_normal();
  errno = EACCES;
  const auto holds = [&](const std::string& folder) {
    return (path + '/').starts_with(folder + '/');
  };
  if (std::ranges::none_of(folders, holds)) return -1;
  return open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

}  // namespace

fs::path Worker::worker_program() {
  if (const auto chosen = environment("HUSHPAGE_WORKER")) return *chosen;
  constexpr const char* kName = "hushpage-worker";
  std::error_code ignored;
  for (const fs::path& folder : own_folders()) {
    if (exists(folder / kName, ignored)) return (folder / kName).lexically_normal();
  }
  return (own_folders().front() / kName).lexically_normal();
}

Worker::Process::Process(const Role& role, const fs::path& program) {
  std::array<std::unique_ptr<Descriptor>, 3> theirs;
  const auto connect = [&](std::unique_ptr<Descriptor>& ours, std::size_t index) {
    std::array<int, 2> ends{};
    if (!open_socket_pair(ends)) fail_to_start(program, last_system_error());
    ours = std::make_unique<Descriptor>(ends[0]);
    theirs[index] = std::make_unique<Descriptor>(ends[1]);
    return ends[1];
  };
  id = spawn(program, role, {connect(channel, 0), connect(files, 1), connect(lifeline, 2)});
}

std::optional<int> Worker::Process::end() {
  const pid_t child = std::exchange(id, 0);
  if (child == 0 || getpid() != parent) return std::nullopt;
  int status = 0;
  // Once a host program has collected it, its number may be another process's.
  pid_t ended = waitpid(child, &status, WNOHANG);
  if (ended == 0) kill(child, SIGKILL);
  while (ended == 0 || (ended < 0 && errno == EINTR)) ended = waitpid(child, &status, 0);
  return ended == child ? std::optional(status) : std::nullopt;
}

// Its first message comes before it has seen any file, so that one can be believed.
Worker::Worker(Role role, const fs::path& program)
    : role_(std::move(role)),
      process_(role_, program),
      channel_(process_.channel->get(), is_fault_of_a_part,
               [this](short events) { wait(events); }) {
  try {
    const Scope start(Scope::Pages{1});
    Message greeting = channel_.listen();
    if (greeting.take<std::string>() != version())
      fail_to_start(program, "it is of another version");
    readable_folders_ = greeting.take<std::vector<std::string>>();
    layers_ = greeting.take<std::vector<std::string>>();
  } catch (const Disconnected&) {
    const std::optional<int> status = process_.end();
    if (status && WIFSIGNALED(*status) && WTERMSIG(*status) == SIGKILL)
      throw WorkerLost("the process that was to read it was killed");
    fail_to_start(program, "it ended at once");
  }
}

bool Worker::is_ready() const {
  pollfd watched{process_.channel->get(), POLLIN, 0};
  return process_.id != 0 && getpid() == process_.parent && channel_.is_in_step() &&
         poll(&watched, 1, 0) == 0;
}

void Worker::serve_file_request() const {
  FileRequest request;
  const int socket = process_.files->get();
  if (receive_some(socket, &request, sizeof request, nullptr, MSG_DONTWAIT) != sizeof request)
    throw Disconnected();
  request.path.back() = '\0';
  const Descriptor file(request.path.front() == '\0'
                            ? open_scratch_file()
                            : open_to_read(request.path.data(), readable_folders_));
  const int error = file ? 0 : errno;
  if (send_some(socket, &error, sizeof error, file.get(), MSG_DONTWAIT) < 0) throw Disconnected();
}

void Worker::wait(short events) {
  constexpr int kMillisecondsBetweenChecks = 50;
  while (true) {
    std::array<pollfd, 2> watched = {
        {{process_.channel->get(), events, 0}, {process_.files->get(), POLLIN, 0}}};
    const Scope::Clock::time_point start = Scope::Clock::now();
    poll(watched.data(), watched.size(), kMillisecondsBetweenChecks);
    if (watched[0].revents == 0 && watched[1].revents != 0) serve_file_request();
    // What is far longer than the wait was spent stopped, as after Ctrl-Z.
    Scope::spend(
        std::min<Scope::Clock::duration>(Scope::Clock::now() - start, std::chrono::seconds(1)));
    if (watched[0].revents != 0) return;
  }
}

void Worker::report_loss() {
  const std::optional<int> status = process_.end();
  if (status && WIFEXITED(*status) && WEXITSTATUS(*status) == kOutOfMemory)
    throw WorkerLost(concat("reading it takes more memory than the limit of ",
                            limits::kWorkerBytes >> 30U, " GiB"));
  throw WorkerLost(
      concat("the process that read it crashed, was killed or ran out of memory",
             status && WIFSIGNALED(*status) ? concat(" (signal ", WTERMSIG(*status), ')') : ""));
}

Message Worker::ask(const Message& question, const Answerer& answer) {
  std::optional<Scope> own_time;
  if (!Scope::is_timed()) own_time.emplace(Scope::Pages{1});
  try {
    return channel_.ask(question, answer);
  } catch (const Disconnected&) {
    report_loss();
  }
}

}  // namespace hushpage::sandbox
