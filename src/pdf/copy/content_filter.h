#pragma once

#include <set>

#include "image/stored_page.h"

class QPDFPageObjectHelper;

namespace hushpage::pdf {

/// What PDFium has made of one operator that shows text.
struct ShownText {
  bool is_hidden = false;
  bool is_blank = true;
  double x = 0, y = 0;  ///< Within its first letter, on the page as displayed.
};

struct FilteredContent {
  std::string operators;
  std::vector<StoredPage::Text> texts;
  std::set<std::string> names;  ///< Among them those of the resources that it uses.
  bool has_only_images = true;
};

/// The content of a page or a form, without the ids of its old tags, and with its saved states all
/// restored. `texts` go with its operators that show text, and are ignored unless there are as
/// many.
FilteredContent filter_content(QPDFPageObjectHelper& source, const std::vector<ShownText>& texts,
                               bool drops_hidden_text);

}  // namespace hushpage::pdf
