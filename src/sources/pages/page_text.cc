#include "sources/pages/page_text.h"

#include <unicode/uchar.h>

#include "base/fail.h"
#include "layout/layout.h"
#include "sources/pages/anchors.h"
#include "sources/pages/form_fields.h"
#include "sources/pages/passage_builder.h"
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

std::string_view break_between(std::string_view before, std::string_view after) {
  const bool is_joined = is_one_word(before.substr(before.find_last_of(" \n") + 1),
                                     after.substr(0, after.find_first_of(" \n")));
  return is_joined || before.ends_with('\n') ? "" : "\n";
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

bool has_model_word(const Block& block, const PageRecord& record) {
  bool found = false;
  for_each_text(block, [&](const std::string&, const std::vector<WordSpan>& spans) {
    found = found || std::ranges::any_of(spans, [&](const WordSpan& span) {
              return record.words[span.word].is_from_model;
            });
  });
  return found;
}

std::vector<bool> words_in_tables(const std::vector<Block>& blocks, std::size_t words) {
  std::vector<bool> is_in_table(words);
  for_each_block(blocks, [&](const Block& block) {
    for (const Cell& cell : block.table.cells) {
      for (const WordSpan& span : cell.words) is_in_table[span.word] = true;
    }
  });
  return is_in_table;
}

// Sets one page as its body and one further passage, which holds only what the body lacks.
class PageComposer {
 public:
  PageComposer(const PageRecord& record, const Evidence& evidence)
      : record_(record),
        page_(record, evidence),
        lines_(page_),
        blocks_(layout::lay_out(page_.evidence, page_.words, record.page.report.number)),
        is_in_table_(words_in_tables(blocks_, record.words.size())),
        form_(find_form(page_, lines_, is_in_table_)),
        body_(record, page_, form_),
        aside_(record, page_, form_) {}

  PageTexts compose(TableFields& tables) && {
    add_blocks();
    add_fields(tables.read(page_, lines_, blocks_, is_in_table_));
    const auto follows = [&](std::size_t word, std::size_t next) {
      return body_.follows(word, next);
    };
    for (const Stack& stack : stacks_of(page_, lines_, follows)) aside_.add_apart(stack);
    add_reading_of_model();
    add_words_left_out();

    PageTexts texts{
        std::move(body_).finish(), {std::move(aside_).finish()}, std::move(form_.plain_fields)};
    std::ranges::move(form_.fields, std::back_inserter(texts.form_fields));
    for (PageField& field : texts.form_fields) field.words = with_boxed_letters(field.words);
    return texts;
  }

 private:
  void add_blocks() {
    std::vector<double> sizes;
    for (const std::size_t id : page_.words) sizes.push_back(page_.evidence.words[id].box.height());
    const double em = median_of(sizes);
    for_each_block(blocks_, [&](const Block& block) {
      const bool is_outermost = &block == &blocks_.front() || &block == &blocks_.back();
      const bool is_aside =
          block.is_furniture || (is_outermost && may_be_furniture(block, page_.evidence, em));
      (is_aside ? aside_ : body_).add_block(block);
    });
  }

  void state(const PageField& field) {
    // Without a label that the rules know, a second copy would only cost the detector time.
    const bool is_known = static_cast<bool>(pii::read_heading(field.label));
    if (!field.may_go_on && (body_.state(field) || aside_.state(field))) return;
    if (!is_known) return;
    aside_.add_apart(field.words);
    aside_.state(field);
  }

  bool may_hold_name(const WordIds& words) const {
    const auto are_capitalised = [&](std::size_t a, std::size_t b) {
      return u_isupper(code_point_at(page_.evidence.words[a].text, 0).value) != 0 &&
             u_isupper(code_point_at(page_.evidence.words[b].text, 0).value) != 0;
    };
    return std::ranges::adjacent_find(words, are_capitalised) != words.end();
  }

  void add_fields(std::vector<PageField> of_tables) {
    std::vector<bool> is_caption(record_.words.size());
    for (const PageField& field : form_.fields) {
      for (const std::size_t id : field.words) is_caption[id] = is_caption[id] || field.is_label;
    }
    // A table does not know type styles, and may take a caption for a value.
    std::erase_if(of_tables, [&](const PageField& cell) {
      return is_caption[cell.words[0]] ||
             (!cell.is_label && page_.evidence.words[cell.words.back()].text.ends_with(':'));
    });
    for (const PageField& cell : of_tables) state(cell);
    for (const PageField& field : form_.fields) state(field);
    // A detector can overlook a name that has rows of figures around it.
    for (const PageField& cell : of_tables) {
      if (!cell.is_label && !pii::read_heading(cell.label) && may_hold_name(cell.words))
        aside_.add_apart(cell.words);
    }
  }

  void add_reading_of_model() {
    for_each_block(record_.page.blocks, [&](const Block& block) {
      if (!has_model_word(block, record_)) return;
      aside_.add_block(block);
      for (const PageField& field : fields_of_reading(page_, block)) aside_.state(field);
    });
  }

  WordIds with_boxed_letters(const WordIds& words) const {
    WordIds all;
    for (const std::size_t id : words) {
      const auto boxed = page_.boxed_letters.find(id);
      std::ranges::copy(boxed == page_.boxed_letters.end() ? WordIds{id} : ids_of(boxed->second),
                        std::back_inserter(all));
    }
    return all;
  }

  // Such as line numbers.
  void add_words_left_out() {
    for (const std::size_t id : page_.stamped_numbers) state({{id}, "page number"});
    std::vector<bool> is_laid_out(record_.words.size());
    for (const std::size_t id : with_boxed_letters(page_.words)) is_laid_out[id] = true;
    for (std::size_t id = 0; id < is_laid_out.size(); ++id) {
      if (!is_laid_out[id] && !aside_.has(id) && has_letter_or_digit(record_.words[id].text))
        aside_.add_apart(WordIds{id});
    }
  }

  const PageRecord& record_;
  TidyPage page_;
  PageLines lines_;
  std::vector<Block> blocks_;
  std::vector<bool> is_in_table_;
  Form form_;
  PassageBuilder body_, aside_;
};

}  // namespace

std::vector<std::size_t> PageText::words_in(Range place) const {
  std::vector<std::size_t> ids;
  for (auto span = std::ranges::upper_bound(words, place.begin, {},
                                            [](const WordSpan& one) { return one.place.end; });
       span != words.end() && span->place.begin < place.end; ++span)
    ids.push_back(span->word);
  return ids;
}

PageTexts PageTextReader::texts_of(const PageRecord& record, const Evidence& evidence) {
  return PageComposer(record, evidence).compose(tables_);
}

PageText with_neighbours(PageText body, const Passage& before, const Passage& after) {
  Passage& passage = body.passage;
  const std::string lead =
      concat(last_lines(before.text), break_between(before.text, passage.text));
  const auto shift = [by = lead.size()](Range& place) {
    place = {place.begin + by, place.end + by};
  };
  passage.text =
      concat(lead, passage.text, break_between(passage.text, after.text), first_lines(after.text));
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
  PageText result;
  std::string& text = result.passage.text;
  for (const std::size_t id : words) {
    result.words.push_back({{text.size(), text.size() + record.words[id].text.size()}, id});
    text.append(record.words[id].text).append(" ");
  }
  result.passage.body = {0, text.size()};
  return result;
}

}  // namespace hushpage::pages
