#pragma once

// What the routes share.

#include <vector>

#include "jobs/session.h"
#include "server/http.h"
#include "server/server.h"
#include "server/tasks.h"

namespace hushpage::server {

struct Service {
  enum class Job { convert, ocr, extract, redact };

  explicit Service(const ServerOptions& chosen)
      : options(chosen), tasks(std::chrono::seconds(chosen.result_seconds)) {}

  /// A request's options with the server's own. A request chooses among the server's models and the
  /// built-in policies, and never names a path.
  jobs::Options options_for(Job job, jobs::Options asked = {}) const;

  const ServerOptions options;
  jobs::Session session;
  Tasks tasks;
};

std::vector<Route> own_routes(Service& service);
std::vector<Route> docling_routes(Service& service);
std::vector<Route> presidio_routes(Service& service);
std::vector<Route> openai_routes(Service& service);
/// The review page and the OpenAPI file.
std::vector<Route> asset_routes();

}  // namespace hushpage::server
