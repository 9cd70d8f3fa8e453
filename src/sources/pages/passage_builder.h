#pragma once

#include <unordered_map>

#include "sources/pages/form_fields.h"
#include "sources/pages/line_joins.h"
#include "sources/pages/page_text.h"

namespace hushpage::pages {

/// Sets a page's words as a passage, with the line ends and gaps that the page shows.
class PassageBuilder {
 public:
  PassageBuilder(const PageRecord& record, const TidyPage& page, const Form& form)
      : record_(record), page_(page), form_(form) {}

  void add_block(const Block& block);
  // Each of these stands apart from what is before and after it.
  void add_apart(const WordIds& words);
  void add_apart(const Stack& stack);

  /// False unless its words are here, in a row, within one cell, and not joined to others.
  bool state(const PageField& field);
  bool has(std::size_t word) const { return spans_.contains(word); }
  /// Whether nothing but a space or a line end parts two words.
  bool follows(std::size_t word, std::size_t next) const;

  PageText finish() &&;

 private:
  void add_word(std::size_t id);
  void add_words(const WordIds& words);
  void add_table(const Table& table);
  void start_paragraph(std::size_t first);
  void end_part();
  std::string_view gap_before(std::size_t id) const;
  std::string_view line_end_before(std::size_t id) const;
  std::pair<Box, Box> last_and(std::size_t id) const;

  const PageRecord& record_;
  const TidyPage& page_;
  const Form& form_;
  PageText result_;
  // For each word, the part of result_.words that it last gave: several for boxed letters.
  std::unordered_map<std::size_t, Range> spans_;
};

}  // namespace hushpage::pages
