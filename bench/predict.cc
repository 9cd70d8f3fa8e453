// Feeds granite-docling the reference's tokens, and prints a JSON line for each golden: the pieces
// of those tokens, and of what it would have written in their places with --fast.
//
//   hushpage_predict MODEL coarse|fine|gpu GOLDEN.json...

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <span>

#include "hushpage/models.h"
#include "models/granite_docling/model.h"
#include "ops/device.h"
#include "sources/registry.h"

int main(int argc, char** argv) try {
  using namespace hushpage;
  if (argc < 4)
    throw std::invalid_argument("usage: hushpage_predict MODEL coarse|fine|gpu GOLDEN.json...");
  const Precision precision = argv[2] == std::string("fine") ? Precision::fine : Precision::coarse;
  const Device device = argv[2] == std::string("gpu") ? Device::gpu : Device::cpu;
  const granite_docling::Model model(pull_model(argv[1]), make_ops({0, true, device}));
  for (const std::filesystem::path path : std::span(argv, argc).subspan(3)) {
    const auto golden = nlohmann::json::parse(std::ifstream(path));
    const Bytes file = sources::read_input(path.parent_path() / golden["image"].get<std::string>());
    const auto tokens = golden["tokens"].get<std::vector<TokenId>>();
    const Image page = sources::open_pages(file, "")->render(0).pixels;
    const std::vector<TokenId> ours =
        model.predict({.page = &page,
                       .instruction = golden["instruction"].get<std::string>(),
                       .precision = precision},
                      tokens);
    nlohmann::json changes = nlohmann::json::object();
    std::vector<std::string> pieces;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      pieces.push_back(model.tokenizer().decode({&tokens[i], 1}));
      if (ours[i] != tokens[i])
        changes[std::to_string(i)] = model.tokenizer().decode({&ours[i], 1});
    }
    std::cout << nlohmann::json{{"pieces", pieces}, {"changes", changes}} << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
