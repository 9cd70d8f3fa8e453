#include "sources/pages/page_text.h"

#include <unicode/uchar.h>
#include <set>

#include "base/fail.h"
#include "pii/recognizers/garbled.h"
#include "sources/pages/anchors.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

using evidence::Evidence;

constexpr std::size_t kContextBytes = 400;

std::string_view last_lines(std::string_view text) {
  if (text.size() <= kContextBytes) return text;
  return text.substr(std::min(text.find('\n', text.size() - kContextBytes), text.size()));
}

std::string_view first_lines(std::string_view text) {
  return trim(text.size() <= kContextBytes
                  ? text
                  : text.substr(0, text.find_first_of(" \n", kContextBytes)));
}

bool may_hold_name(const Cell& cell) {
  const auto is_capitalised = [&](const WordSpan& word) {
    return u_isupper(code_point_at(cell.text, word.place.begin).value) != 0;
  };
  return std::ranges::adjacent_find(cell.words, [&](const WordSpan& a, const WordSpan& b) {
           return is_capitalised(a) && is_capitalised(b);
         }) != cell.words.end();
}

// The layout leaves a doubtful header in the text, where it would part a sentence that goes on from
// the page before.
bool may_be_furniture(const Block& block, const Evidence& evidence, double em) {
  constexpr double kMargin = 0.14;
  if (block.words.empty()) return false;
  const Box& first = evidence.words[block.words.front().word].box;
  const Box& last = evidence.words[block.words.back().word].box;
  const double place = first.centre().y / evidence.frame.height;
  return (place < kMargin || place > 1 - kMargin) && first.overlap_down(last) > 0 &&
         first.height() < 0.95 * em && block.kind != BlockKind::list_item;
}

class PassageBuilder {
 public:
  PassageBuilder(const PageRecord& record, const Evidence& evidence, const Form& form)
      : record_(record), evidence_(evidence) {
    for (const layout::WordIds& caption : form.captions) {
      caption_starts_.insert(caption.front());
      if (!record.words[caption.back()].text.ends_with(':')) caption_ends_.insert(caption.back());
    }
  }

  void add_word(std::size_t id) {
    std::string& text = result_.passage.text;
    const bool is_from_ocr =
        id < evidence_.words.size() && evidence_.words[id].origin == evidence::Origin::ocr;
    const std::string& word = record_.words[id].text;
    result_.words.push_back({{text.size(), text.size() + word.size()}, id});
    text += is_from_ocr ? pii::with_digits_mended(word) : word;
    if (caption_ends_.contains(id)) text += ':';
    result_.passage.is_from_ocr = result_.passage.is_from_ocr || is_from_ocr;
  }

  // A cell's lines must stay on its row.
  void add_run(const std::vector<WordSpan>& spans, bool is_one_line) {
    for (const WordSpan& span : spans) {
      if (&span != spans.data()) add(is_one_line ? " " : gap_before(span.word));
      add_word(span.word);
    }
  }

  void add_block(const Block& block) {
    if (!block.words.empty()) {
      start_paragraph(block.words[0].word);
      add_run(block.words, false);
    }
    if (block.table.rows > 0) add_rows(block.table);
    for (const Field& field : block.fields) {
      add(field.is_key ? "\n" : "\t");
      add_run(field.words, true);
    }
  }

  // A detector that has rows of figures around a name can overlook it.
  void add_cells(const Table& table) {
    for (const Cell& cell : table.cells) {
      if (cell.role != CellRole::data || !may_hold_name(cell)) continue;
      add("\n\n");
      add_run(cell.words, false);
      add(".");
    }
  }

  void add_lines(const std::vector<layout::WordIds>& lines) {
    for (const layout::WordIds& line : lines) {
      for (const std::size_t& id : line) {
        add(&id == line.data() ? "\n" : " ");
        add_word(id);
      }
    }
  }

  void add_field(const FormField& field) {
    add({&kRowEnd, 1});
    add("\n\n");
    const std::size_t start = result_.passage.text.size();
    for (const std::size_t& id : field.value) {
      if (&id != field.value.data()) add(" ");
      add_word(id);
    }
    result_.passage.fields.push_back({{start, result_.passage.text.size()}, field.label});
  }

  void add_loose(std::size_t id) {
    if (!result_.words.empty()) add(gap_before(id));
    add_word(id);
  }

  void add(std::string_view separator) { result_.passage.text += separator; }
  const std::vector<WordSpan>& words() const { return result_.words; }
  std::string_view text() const { return result_.passage.text; }
  PageText finish() && {
    result_.passage.body = {0, result_.passage.text.size()};
    return std::move(result_);
  }

 private:
  // In ems of the last word, with its top left corner at zero.
  Box from_last(std::size_t id, Box& last_box) const {
    const PlacedWord& last = record_.words[result_.words.back().word];
    const Affine onto = last.to_page().inverse().then(
        Affine::scale(1 / std::max(last.size, 1e-3), 1 / std::max(last.size, 1e-3)));
    last_box = bounds_of(onto(last.band()));
    return bounds_of(onto(record_.words[id].band()));
  }

  std::string_view gap_before(std::size_t id) const {
    constexpr double kWideGap = 1.5;
    if (record_.words[id].is_from_model || record_.words[result_.words.back().word].is_from_model)
      return " ";
    Box last;
    const Box next = from_last(id, last);
    if (next.overlap_down(last) < 0.4 * std::min(next.height(), 1.0)) return "\n";
    return -next.overlap_across(last) > kWideGap ? "   " : " ";
  }

  // An address or a sentence may go on in the next block, or at the top of the next column.
  void start_paragraph(std::size_t first) {
    if (result_.words.empty()) return;
    if (is_in_table_ || caption_starts_.contains(first)) add({&kRowEnd, 1});
    Box last;
    const Box next = from_last(first, last);
    const bool has_ended = is_in_table_ || std::string_view(".!?").find(
                                               result_.passage.text.back()) != std::string::npos;
    const bool follows_caption = caption_ends_.contains(result_.words.back().word);
    add(!follows_caption && (has_ended || next.top - last.bottom > 0.8) ? "\n\n" : "\n");
    is_in_table_ = false;
  }

  void add_rows(const Table& table) {
    if (is_in_table_) add({&kRowEnd, 1});
    add("\n");
    const Grid grid(table);
    for (std::size_t row = 0; row < table.rows; ++row) {
      for (std::size_t column = 0; column < table.columns; ++column) {
        add(column == 0 ? "\n" : std::string_view(&kCellEnd, 1));
        if (grid.starts(row, column)) add_run(grid.at(row, column).words, true);
      }
    }
    is_in_table_ = true;
  }

  const PageRecord& record_;
  const Evidence& evidence_;
  std::set<std::size_t> caption_starts_, caption_ends_;
  PageText result_;
  bool is_in_table_ = false;
};

bool has_model_word(const Block& block, const PageRecord& record) {
  bool found = false;
  for_each_text(block, [&](const std::string&, const std::vector<WordSpan>& spans) {
    found = found || std::ranges::any_of(spans, [&](const WordSpan& span) {
              return record.words[span.word].is_from_model;
            });
  });
  return found;
}

}  // namespace

std::vector<std::size_t> PageText::words_in(Range place) const {
  std::vector<std::size_t> ids;
  for (auto span = std::ranges::upper_bound(words, place.begin, {},
                                            [](const WordSpan& one) { return one.place.end; });
       span != words.end() && span->place.begin < place.end; ++span)
    ids.push_back(span->word);
  return ids;
}

PageTexts PageTextReader::texts_of(const PageRecord& record, const Evidence& evidence,
                                   const std::vector<Block>& blocks, const Form& form) {
  std::vector<double> sizes;
  sizes.reserve(evidence.words.size());
  for (const evidence::PageWord& word : evidence.words) sizes.push_back(word.box.height());
  const double em = median_of(sizes);
  PassageBuilder body(record, evidence, form);
  PassageBuilder aside(record, evidence, form);
  for_each_block(blocks, [&](const Block& block) {
    const bool is_outermost = &block == &blocks.front() || &block == &blocks.back();
    const bool is_aside =
        block.is_furniture || (is_outermost && may_be_furniture(block, evidence, em));
    (is_aside ? aside : body).add_block(block);
  });
  for_each_block(blocks, [&](const Block& block) { aside.add_cells(block.table); });
  // The layout may have parted the lines of an address, or taken two addresses for a table.
  for (const std::vector<layout::WordIds>& stack : form.stacks) {
    PassageBuilder alone(record, evidence, {});
    alone.add_lines(stack);
    if (body.text().find(alone.text().substr(1)) != std::string_view::npos) continue;
    aside.add({&kRowEnd, 1});
    aside.add_lines(stack);
    aside.add({&kRowEnd, 1});
  }
  for_each_block(record.page.blocks, [&](const Block& block) {
    if (has_model_word(block, record)) aside.add_block(block);
  });
  std::vector<bool> is_typed(record.words.size());
  for (const PassageBuilder* builder : {&body, &aside}) {
    for (const WordSpan& span : builder->words()) is_typed[span.word] = true;
  }
  for (std::size_t id = 0; id < is_typed.size(); ++id) {
    if (!is_typed[id]) aside.add_loose(id);
  }
  for (const FormField& field : form.fields) {
    if (!field.is_plain) aside.add_field(field);
  }
  return {std::move(body).finish(), {std::move(aside).finish()}};
}

PageText with_neighbours(PageText body, const Passage& before, const Passage& after) {
  Passage& passage = body.passage;
  const std::string_view lead = last_lines(before.text);
  const auto shift = [by = lead.size() + 1](Range& place) {
    place = {place.begin + by, place.end + by};
  };
  passage.text = concat(lead, '\n', passage.text, '\n', first_lines(after.text));
  shift(passage.body);
  for (Passage::Field& field : passage.fields) shift(field.place);
  for (WordSpan& word : body.words) shift(word.place);
  return body;
}

std::vector<std::size_t> reading_order(const PageRecord& record) {
  std::vector<std::size_t> order;
  std::vector<bool> is_listed(record.words.size());
  const auto list = [&](std::size_t id) {
    if (!is_listed[id]) order.push_back(id);
    is_listed[id] = true;
  };
  for_each_block(record.page.blocks, [&](const Block& block) {
    for_each_text(block, [&](const std::string&, const std::vector<WordSpan>& spans) {
      for (const WordSpan& span : spans) list(span.word);
    });
  });
  for (std::size_t id = 0; id < record.words.size(); ++id) list(id);
  return order;
}

PageText plain_text_of(const PageRecord& record, const std::vector<std::size_t>& words) {
  const Evidence none;
  PassageBuilder builder(record, none, {});
  for (const std::size_t id : words) {
    builder.add_word(id);
    builder.add(" ");
  }
  return std::move(builder).finish();
}

}  // namespace hushpage::pages
