// A worker that does what a file which has taken it over might. Its argument names a folder that it
// may read. Its role names a layer that the system is to lack, or is "free" for no sandbox at all.

#include <fcntl.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <thread>

#include "base/platform.h"
#include "base/scratch_file.h"
#include "hushpage/version.h"
#include "sandbox/protocol.h"
#include "sandbox/service.h"

namespace hushpage::sandbox {
namespace {

void take_away(int system_call) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), system_call, 0);
  if (system_call == SCMP_SYS(seccomp))
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1,
                     scmp_arg_cmp{0, SCMP_CMP_EQ, PR_SET_SECCOMP, 0});
  seccomp_load(filter);
}

bool start_program(const std::string& path) {
  const pid_t child = fork();
  // Without a child, it tries to become the program itself, and would then never answer.
  if (child <= 0) execl(path.c_str(), path.c_str(), nullptr);
  if (child == 0) _exit(1);
  int status = 1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

bool use_scratch_file(const std::string&) {
  const std::string bytes(9 << 20, 'x');
  ScratchFile file;
  file.append(bytes);
  return file.read(0, file.size()) == bytes;
}

using Name = const std::string&;
const std::map<std::string, bool (*)(Name)> kAttempts = {
    {"read", [](Name path) { return std::ifstream(path).get() != EOF; }},
    {"write", [](Name path) { return open(path.c_str(), O_WRONLY | O_CREAT, 0600) >= 0; }},
    {"list", [](Name path) { return open(path.c_str(), O_RDONLY | O_DIRECTORY) >= 0; }},
    {"describe",
     [](Name path) {
       struct stat status = {};
       return stat(path.c_str(), &status) == 0;
     }},
    {"remove", [](Name path) { return unlink(path.c_str()) == 0; }},
    {"socket",
     [](Name kind) { return socket(kind == "unix" ? AF_UNIX : AF_INET, SOCK_STREAM, 0) >= 0; }},
    {"program", start_program},
    {"signal", [](Name process) { return kill(std::stoi(process), 0) == 0; }},
    {"variable", [](Name name) { return environment(name.c_str()).has_value(); }},
    {"descriptor", [](Name number) { return fcntl(std::stoi(number), F_GETFD) >= 0; }},
    {"scratch", use_scratch_file},
    {"thread",
     [](Name) {
       bool has_run = false;
       std::thread([&] { has_run = true; }).join();
       return has_run;
     }},
    {"memory",
     [](Name bytes) {
       void* volatile taken = operator new(std::stoull(bytes));
       operator delete(taken);
       return true;
     }},
    {"abort", [](Name) -> bool { std::abort(); }},
    {"sleep", [](Name) { return sleep(1000) == 0; }},
    {"babble",
     [](Name) {
       const std::string noise(4096, '\x7F');
       return write(kChannelSocket, noise.data(), noise.size()) > 0;
     }},
};

Message answer(Message& question, Channel&) {
  const auto attempt = kAttempts.at(question.take<std::string>());
  return Message::of(attempt(question.take<std::string>()));
}

}  // namespace
}  // namespace hushpage::sandbox

int main(int, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace hushpage::sandbox;
  const std::string role = argv[1];
  if (role == "free") {
    Channel parent(kChannelSocket, [](const hushpage::Error&) { return true; });
    const std::vector<std::string> none;
    parent.reply([&] { return Message::of(hushpage::version(), none, none); });
    parent.listen([&](Message& question) { return answer(question, parent); });
  }
  serve([&] {
    if (role == "Landlock") take_away(SCMP_SYS(landlock_create_ruleset));
    if (role == "seccomp") take_away(SCMP_SYS(seccomp));
    return Service{answer, {argv[2]}};
  });
}
