#include "sandbox/service.h"

#include <fcntl.h>

#include <new>

#include "base/platform.h"
#include "hushpage/version.h"
#include "sandbox/lockdown.h"
#include "sandbox/protocol.h"

namespace hushpage::sandbox {
namespace {

void leave_parent() {
  // The kernel then sends SIGIO, which ends even a worker that is busy.
  fcntl(kLifeline, F_SETOWN, getpid());
  fcntl(kLifeline, F_SETFL, O_ASYNC);
  // A library's message could quote the document.
  const int nothing = open("/dev/null", O_RDWR);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (dup2(nothing, standard) < 0) close(standard);
  }
  close_descriptors_from(kLifeline + 1);
}

Message answer_with(const Service& service, Message& question, Channel& parent) {
  try {
    return service.answer(question, parent);
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error&) {
    fail(ErrorCode::input, "a library cannot read it");
  }
}

}  // namespace

void serve(const std::function<Service()>& load) {
  leave_parent();
  keep_freed_memory();
  std::set_new_handler([] { _exit(kOutOfMemory); });
  Channel parent(kChannelSocket, [](const Error&) { return true; });
  try {
    Service service;
    parent.reply([&] {
      service = load();
      return Message::of(version(), service.readable_folders, lock_down(service.readable_folders));
    });
    if (service.answer)
      parent.listen([&](Message& question) { return answer_with(service, question, parent); });
  } catch (const Disconnected&) {
    _exit(0);
  } catch (const std::bad_alloc&) {
    _exit(kOutOfMemory);
  }
  _exit(0);
}

}  // namespace hushpage::sandbox
