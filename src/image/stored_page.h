#pragma once

// Parts of a file in the form in which it stores them, for a PDF that takes them over unchanged.
// Code that needs qpdf's headers includes this, so it must also be valid C++17.

#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace hushpage {

struct StoredImage {
  enum class Coding {
    jpeg,
    deflate,
    png,  ///< Deflate, with PNG's filter on each row.
    fax,  ///< CCITT group 4.
  };

  Coding coding = Coding::jpeg;
  std::size_t width = 0, height = 0;
  int channels = 3, bits = 8;
  Binary bytes;
  Binary palette;  ///< Red, green and blue for each value, if the values are indices.
  bool is_inverted = false;
  int orientation = 1;  ///< As in EXIF.
};

/// A piece of a PDF in its own syntax, in which `kMark` stands for each reference.
struct StoredSyntax {
  static constexpr char kMark = '\1';

  std::string text;
  /// The ids of objects, or for a page, minus its number.
  std::vector<std::int64_t> references;
};

struct StoredObject {
  /// These stand for the entries of the catalog that pages depend on.
  static constexpr std::int64_t kLayers = 0, kForm = 1;

  StoredSyntax value;  ///< Of a stream, the entries of its dictionary but for the length.
  bool is_stream = false;
  Binary bytes;
};

struct StoredPage {
  /// The bytes of the content that show one piece of text, and a point within its first letter.
  struct Text {
    std::size_t begin = 0, end = 0;
    double x = 0, y = 0;
    bool continues = false;  ///< Only operators that set text stand between it and the one before.
  };

  StoredSyntax entries;    ///< Of its dictionary, but for its resources, content and rotation.
  StoredSyntax resources;  ///< The entries but for the fonts.
  StoredSyntax fonts;
  Binary content;
  std::vector<Text> texts;  ///< In order.
  int rotation = 0;
  bool is_plain_scan = false;  ///< It has only images, of the kinds that PDF/A allows.
  bool has_fields =
      false;  ///< They lead to all of the file's form, with the values of other pages.
};

}  // namespace hushpage
