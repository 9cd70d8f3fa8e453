#pragma once

// What the routes share.

#include <vector>

#include "jobs/session.h"
#include "server/http.h"
#include "server/server.h"
#include "server/tasks.h"

namespace hushpage::server {

struct Service {
  explicit Service(const jobs::Options& given)
      : started_with(given),
        settings(jobs::settings_of(jobs::kServe, given).server),
        tasks(std::chrono::seconds(settings.result_seconds)) {}

  /// A request's options with the server's own. A request chooses among the server's models and the
  /// built-in policies, and never names a path.
  jobs::Settings settings_for(jobs::Job job, const jobs::Options& asked = {}) const;

  const jobs::Options started_with;
  const jobs::ServerSettings settings;
  jobs::Session session;
  Tasks tasks;
};

std::vector<Route> own_routes(Service& service);
std::vector<Route> mask_routes(Service& service);
std::vector<Route> docling_routes(Service& service);
std::vector<Route> presidio_routes(Service& service);
std::vector<Route> openai_routes(Service& service);
/// The review page and the OpenAPI file.
std::vector<Route> asset_routes();

}  // namespace hushpage::server
