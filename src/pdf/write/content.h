#pragma once

#include <set>

#include "pdf/write/fonts.h"
#include "pdf/write/new_page.h"

namespace hushpage::pdf {

/// The name of the marked content that holds painted bars.
inline constexpr std::string_view kBarMark = "Redaction";

/// Writes one page's operators. `to_pdf` leads from its units to its own space.
class PageContent {
 public:
  PageContent(const NewPage& page, const Affine& to_pdf, ObjectFile& file, Fonts& fonts);

  /// Paints an element's own words and areas, and gives their marked-content ids. There may be
  /// none, for words of a copied page.
  std::vector<int> add(const Element& element, bool is_artifact);

  std::string operators() const;
  /// The entries of the dictionaries of resources.
  std::string fonts() const;
  const std::string& images() const { return images_; }

 private:
  std::string name_of(int font) const;
  std::string paint(const PlacedImage& image);
  std::string paint(const Area& area);
  std::string show_invisible(const NewWord& word);
  std::string show(const std::vector<NewWord>& words);
  std::string copied_operators() const;

  const NewPage& page_;
  const Affine to_pdf_;
  ObjectFile& file_;
  Fonts& fonts_;
  std::string font_prefix_ = "/F";
  std::set<int> used_fonts_;
  std::string images_;
  std::string below_, bars_;
  std::map<std::size_t, int> copied_ids_;  // By the index of a copied page's text.
  int next_id_ = 0;
};

}  // namespace hushpage::pdf
