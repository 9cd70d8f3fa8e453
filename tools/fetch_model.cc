// Downloads a pinned model, so that `make demo` can do that while the program is still being built.

#include <cstdio>

#include "hub/resolve.h"
#include "hushpage/error.h"

int main(int argc, char** argv) try {
  using namespace hushpage;
  if (argc != 2) throw Error(ErrorCode::usage, "name one model");
  // A pin lists its files, so nothing else need be asked for.
  hub::resolve(argv[1], [](const auto&, const auto&) {}, hub::Fetch::if_missing, {});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "The model was not fetched beforehand: %s\n", error.what());
  return 1;
}
