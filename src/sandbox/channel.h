#pragma once

#include <functional>

#include "base/fail.h"
#include "sandbox/message.h"

namespace hushpage::sandbox {

/// Gives the answer to a question of the other end.
using Answerer = std::function<Message(Message& question)>;

/// The other end has gone, or makes no sense. It is no Error, so no format takes it for the fault
/// of one part of its file.
struct Disconnected : std::exception {};

/// One end of the socket between a worker and its parent. Either may ask, and the one that is asked
/// may ask back before it answers.
class Channel {
 public:
  /// Returns when the socket is ready for `events`, as `poll` names them, or throws.
  using Wait = std::function<void(short events)>;
  /// Whether the other end is told of an error that an Answerer has thrown. If not, it ends `ask`.
  using Tells = bool (*)(const Error&);

  /// The parent's end waits through `wait`, and accepts no descriptor.
  Channel(int socket, Tells tells, Wait wait = {})
      : socket_(socket), tells_(tells), wait_(std::move(wait)) {}

  /// Throws the other end's error, if that is its answer.
  Message ask(const Message& question, const Answerer& answer = {});
  /// The second half of `ask`.
  Message listen(const Answerer& answer = {});
  /// Sends what `work` gives or throws.
  void reply(const std::function<Message()>& work);

  /// Whether each question that was asked has had its answer.
  bool is_in_step() const { return open_questions_ == 0; }

 private:
  enum class Kind : std::uint64_t { question, answer, failure };
  struct Header;

  void send(Kind kind, const Message& message);
  Kind receive(Message& message);
  void write(const void* start, std::size_t size, int descriptor = -1);
  void read(void* start, std::size_t size, Message& message);

  int socket_;
  Tells tells_;
  Wait wait_;
  int open_questions_ = 0;
};

/// One `sendmsg`, with a descriptor unless that is -1. A signal handler may call it.
ssize_t send_some(int socket, const void* start, std::size_t size, int descriptor, int flags);
/// One `recvmsg`. A descriptor that comes is dropped unless there is a place for it.
ssize_t receive_some(int socket, void* start, std::size_t size, int* descriptor, int flags);

}  // namespace hushpage::sandbox
