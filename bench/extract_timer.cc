// Keeps a detector loaded, so that calls to it can alternate with calls to the peer. Each request
// is two lines, a schema and a text; each answer is the seconds taken, a space and the result.

#include <chrono>
#include <iostream>

#include "hushpage/extract.h"

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const hushpage::Extractor extractor(argv[1], 0, argc > 2 && argv[2] == std::string("--fast"));
  hushpage::ExtractOptions options;
  for (std::string text; std::getline(std::cin, options.schema) && std::getline(std::cin, text);) {
    const auto start = std::chrono::steady_clock::now();
    const hushpage::Extraction extraction = extractor.extract(text, options);
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    std::cout << seconds.count() << ' ' << extraction.json << '\n' << std::flush;
  }
}
