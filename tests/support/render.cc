// Prints a file's page as a PNG, exactly as a reader would get it, for the tests in Python.
//
//   hushpage_render FILE PAGE DPI PASSWORD

#include <iostream>

#include "codecs/image_file.h"
#include "pdf/pdf_file.h"

int main(int argc, char** argv) try {
  using namespace hushpage;
  if (argc != 5) return 2;
  const Bytes file = Bytes::of_file(argv[1], ErrorCode::input);
  auto source = open_image(file);
  if (!source) source = open_pdf(file, argv[4]);
  std::cout << encode_png(source->render(std::stoi(argv[2]) - 1, {std::stod(argv[3])}).pixels);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
