#include <filesystem>

#include "server/assets.h"
#include "server/service.h"

namespace hushpage::server {

std::vector<Route> asset_routes() {
  const std::map<std::filesystem::path, std::string> types = {{".html", "text/html"},
                                                              {".css", "text/css"},
                                                              {".js", "text/javascript"},
                                                              {".svg", "image/svg+xml"},
                                                              {".yaml", "application/yaml"}};
  std::vector<Route> routes;
  for (const auto* files : {&review_files(), &openapi_files()}) {
    for (const auto& [name, content] : *files) {
      const Reply reply{std::string(content),
                        types.at(std::filesystem::path(name).extension()) + "; charset=utf-8"};
      routes.push_back({.method = "GET",
                        .path = name == "index.html" ? "/" : concat('/', name),
                        .answer = [reply](Call&) { return Reply(reply); },
                        .is_open = true});
    }
  }
  return routes;
}

}  // namespace hushpage::server
