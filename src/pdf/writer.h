#pragma once

// Compiled as C++17, as qpdf's headers need, so it stands on the standard library alone.

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace hushpage::pdf {

/// Of each font. Past ASCII, a code needs no escape and spells no value by chance.
inline constexpr std::size_t kFirstCode = 128;

/// A stream whose bytes are already encoded, and are fetched only as the file is written.
struct StoredStream {
  std::string dictionary;  ///< In PDF's syntax, without its length.
  std::function<std::string()> fetch;
};

/// Builds a new file. Each page has one image, /Im, and may use the fonts /F0, /F1 and so on.
class Writer {
 public:
  Writer();

  /// The size is in units of `unit` points.
  void add_page(double width, double height, double unit, const StoredStream& image,
                const StoredStream& content);
  /// A font of so many `codes`, which draw nothing and are half an em wide.
  void add_blank_font(std::size_t codes, const std::string& to_unicode);
  void write(const std::function<void(std::string_view)>& append);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// Gives `take` each name and string of a file, and each stream but an image's, inflated.
void for_each_object(std::string_view file, const std::function<void(std::string_view)>& take);

}  // namespace hushpage::pdf
