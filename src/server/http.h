#pragma once

// A request and its reply, apart from the library that carries them.

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/fail.h"
#include "jobs/options.h"
#include "jobs/results.h"

namespace hushpage::server {

using jobs::Json;

struct Upload {
  std::string field;
  MemoryFile file;
};

struct Call {
  std::string id;        ///< The last part of a path that ends in "{id}".
  jobs::Options fields;  ///< Of the query and the form.
  std::vector<Upload> uploads;
  std::string body;                                     ///< Unless it is a form.
  std::function<std::string(const char* name)> header;  ///< Only until the route has returned.
  Observer observer;                                    ///< Cancelled when the client goes.
  /// The call's place in its queue, which is free again when the last copy is gone.
  std::shared_ptr<class Ticket> ticket;

  /// Takes the files of one field. Throws if there are none.
  std::vector<MemoryFile> take_files(const std::string& field);
  bool has_files(const std::string& field) const;
  /// Refuses a file in any other field, which the client would take to have been used.
  void allow_only_files(std::initializer_list<std::string_view> names) const;
};

/// A name that a client gives is only ever a name.
std::string without_folders(const std::string& name);

using Send = std::function<void(std::string_view)>;

struct Reply {
  std::string body;
  std::string type = "application/json";
  int status = 200;
  std::map<std::string, std::string> headers;
  /// In place of `body`. If it throws, the connection is broken off.
  std::function<void(const Send&)> stream;
};

/// An error that has no other meaning than its HTTP status.
struct Refusal : std::runtime_error {
  Refusal(int http_status, const std::string& message)
      : std::runtime_error(message), status(http_status) {}
  int status;
};

/// The exception in flight, as the client is told of it.
struct Failure {
  static Failure current();

  int status = 500;
  std::string message;
  ErrorCode code = ErrorCode::internal;
};

/// Whose clients read an error.
enum class Dialect { own, presidio, openai };
Json describe(const Failure& failure, Dialect dialect);

/// Jobs on pages take minutes, so jobs on text have a queue of their own.
enum class Lane {
  none,
  text,
  pages,
  /// The queue of text, but never refused for being full: a gateway may take a refusal for "nothing
  /// found", and send the prompt on.
  prompts,
};

struct Route {
  std::string method, path;
  Lane lane = Lane::none;
  std::function<Reply(Call&)> answer;
  Dialect dialect = Dialect::own;
  bool is_open = false;       ///< It needs no token.
  bool is_for_forms = false;  ///< Another route of its path takes any other body.
};

}  // namespace hushpage::server
