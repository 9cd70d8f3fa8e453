#include "sandbox/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>

#include "base/limits.h"

namespace hushpage::sandbox {
namespace {

constexpr std::size_t kMostRasters = 2;
constexpr std::size_t kLongestError = 2000;

struct alignas(cmsghdr) DescriptorSpace {
  std::array<char, 2 * sizeof(cmsghdr)> bytes{};
};

[[noreturn]] void throw_failure(Message& failure) {
  const auto code = static_cast<ErrorCode>(failure.take<int>());
  const bool is_past_limit = failure.take<bool>();
  const auto cause = failure.take<std::string>();
  require(cause.size() <= kLongestError && code >= ErrorCode::internal && code <= ErrorCode::model);
  if (is_past_limit) throw LimitError(cause);
  throw Error(code, cause);
}

Message failure_of(const Error& error) {
  return Message::of(static_cast<int>(error.code()),
                     dynamic_cast<const LimitError*>(&error) != nullptr,
                     std::string_view(error.what()).substr(0, kLongestError / 3));
}

}  // namespace

ssize_t send_some(int socket, const void* start, std::size_t size, int descriptor, int flags) {
  iovec bytes{const_cast<void*>(start), size};
  msghdr letter{};
  letter.msg_iov = &bytes;
  letter.msg_iovlen = 1;
  DescriptorSpace space;
  if (descriptor >= 0) {
    letter.msg_control = &space;
    letter.msg_controllen = CMSG_SPACE(sizeof descriptor);
    cmsghdr* rights = CMSG_FIRSTHDR(&letter);
    rights->cmsg_len = CMSG_LEN(sizeof descriptor);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  }
  return sendmsg(socket, &letter, flags | MSG_NOSIGNAL);
}

ssize_t receive_some(int socket, void* start, std::size_t size, int* descriptor, int flags) {
  iovec bytes{start, size};
  msghdr letter{};
  letter.msg_iov = &bytes;
  letter.msg_iovlen = 1;
  DescriptorSpace space;
  if (descriptor != nullptr) {
    letter.msg_control = &space;
    letter.msg_controllen = sizeof space;
  }
  const ssize_t count = recvmsg(socket, &letter, flags);
  if (descriptor != nullptr && count > 0 && letter.msg_controllen > 0)
    std::memcpy(descriptor, CMSG_DATA(CMSG_FIRSTHDR(&letter)), sizeof *descriptor);
  return count;
}

struct Channel::Header {
  Kind kind;
  std::size_t fields, rasters;
  std::array<std::size_t, kMostRasters> raster_sizes;
};

void Channel::write(const void* start, std::size_t size, int descriptor) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = send_some(socket_, static_cast<const char*>(start) + done, size - done,
                                    done == 0 ? descriptor : -1, wait_ ? MSG_DONTWAIT : 0);
    if (count > 0) {
      done += static_cast<std::size_t>(count);
    } else if (errno == EAGAIN) {
      wait_(POLLOUT);
    } else if (errno != EINTR) {
      throw Disconnected();
    }
  }
}

void Channel::read(void* start, std::size_t size, Message& message) {
  for (std::size_t done = 0; done < size;) {
    // Also when bytes are there, so that a worker that never stops talking runs out of time.
    if (wait_) wait_(POLLIN);
    int descriptor = -1;
    const ssize_t count = receive_some(socket_, static_cast<char*>(start) + done, size - done,
                                       wait_ ? nullptr : &descriptor, wait_ ? MSG_DONTWAIT : 0);
    if (descriptor >= 0) message.file = std::make_shared<Descriptor>(descriptor);
    if (count > 0) done += static_cast<std::size_t>(count);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) throw Disconnected();
  }
}

void Channel::send(Kind kind, const Message& message) {
  Header header{kind, message.fields.size(), message.pixels.size(), {}};
  for (std::size_t i = 0; i < header.rasters; ++i)
    header.raster_sizes.at(i) = message.pixels[i].size();
  // A short message goes at once, so that the other end wakes only once.
  constexpr std::size_t kShort = 1 << 16;
  std::string start(reinterpret_cast<const char*>(&header), sizeof header);
  const std::size_t first = std::min(header.fields, kShort);
  start.append(message.fields, 0, first);
  write(start.data(), start.size(), message.file ? message.file->get() : -1);
  write(message.fields.data() + first, header.fields - first);
  for (const auto& raster : message.pixels) write(raster.data(), raster.size());
}

Channel::Kind Channel::receive(Message& message) {
  constexpr std::size_t kRoomBesideFile = 1 << 20;
  Header header{};
  read(&header, sizeof header, message);
  if (header.kind > Kind::failure || header.fields > limits::kFileBytes + kRoomBesideFile ||
      header.rasters > kMostRasters || std::ranges::max(header.raster_sizes) > kMostRasterBytes)
    throw Disconnected();
  message.fields.resize(header.fields);
  read(message.fields.data(), header.fields, message);
  for (std::size_t i = 0; i < header.rasters; ++i) {
    std::vector<std::uint8_t>& raster = message.pixels.emplace_back(header.raster_sizes[i]);
    read(raster.data(), raster.size(), message);
  }
  return header.kind;
}

void Channel::reply(const std::function<Message()>& work) {
  const int open_before = open_questions_;
  Message message;
  Kind kind = Kind::answer;
  try {
    message = work();
  } catch (const Error& error) {
    if (!tells_(error) || open_questions_ != open_before) throw;
    message = failure_of(error);
    kind = Kind::failure;
  }
  // The Answerer has gone on after a question of its own was cut short.
  if (open_questions_ != open_before) throw Disconnected();
  send(kind, message);
}

Message Channel::listen(const Answerer& answer) {
  // Each level of asking back takes some of the stack.
  constexpr int kMostOpenQuestions = 8;
  if (++open_questions_ > kMostOpenQuestions) throw Disconnected();
  while (true) {
    Message message;
    const Kind kind = receive(message);
    if (kind == Kind::question) {
      if (!answer) throw Disconnected();
      reply([&] { return answer(message); });
      continue;
    }
    --open_questions_;
    if (kind == Kind::failure) throw_failure(message);
    return message;
  }
}

Message Channel::ask(const Message& question, const Answerer& answer) {
  ++open_questions_;  // It stays open if sending is cut short.
  send(Kind::question, question);
  --open_questions_;
  return listen(answer);
}

}  // namespace hushpage::sandbox
