#include "server/http.h"

#include <algorithm>

namespace hushpage::server {
namespace {

int status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::usage: return 400;
    case ErrorCode::input:
    case ErrorCode::password: return 422;
    case ErrorCode::model:
    case ErrorCode::interrupted: return 503;
    default: return 500;
  }
}

}  // namespace

bool Call::has_files(const std::string& field) const {
  return std::ranges::count(uploads, field, &Upload::field) > 0;
}

void Call::allow_only_files(std::initializer_list<std::string_view> names) const {
  for (const Upload& upload : uploads) {
    if (std::ranges::count(names, upload.field) > 0) continue;
    fail(ErrorCode::usage, "this route takes no file in the field \"", upload.field, '"',
         upload.field == "policy" ? ". A policy file is given when the server is started." : "");
  }
}

std::string without_folders(const std::string& name) {
  const std::string last = name.substr(name.find_last_of("/\\") + 1);
  return last.find_first_not_of('.') == std::string::npos || last == "-" ? "file" : last;
}

std::vector<MemoryFile> Call::take_files(const std::string& field) {
  std::vector<MemoryFile> files;
  for (Upload& upload : uploads) {
    if (upload.field == field) files.push_back(std::move(upload.file));
  }
  if (files.empty())
    fail(ErrorCode::usage, "send a file in the field \"", field, "\" of a multipart form");
  return files;
}

Failure Failure::current() {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return {refusal.status, refusal.what(), ErrorCode::usage};
  } catch (const Error& error) {
    return {status_of(error.code()), error.what(), error.code()};
  } catch (const std::bad_alloc&) {
    return {503, "there is not enough memory"};
  } catch (const std::exception& error) {
    return {500, concat("internal error: ", error.what())};
  }
}

Json describe(const Failure& failure, Dialect dialect) {
  switch (dialect) {
    case Dialect::presidio: return {{"error", failure.message}};
    case Dialect::openai:
      return {{"error",
               {{"message", failure.message},
                {"type", failure.status < 500 ? "invalid_request_error" : "server_error"},
                {"param", nullptr},
                {"code", nullptr}}}};
    default: return {{"detail", failure.message}, {"code", static_cast<int>(failure.code)}};
  }
}

}  // namespace hushpage::server
