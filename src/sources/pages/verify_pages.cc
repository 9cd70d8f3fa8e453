#include "sources/pages/verify_pages.h"

#include <map>

#include "base/in_order.h"
#include "base/observe.h"
#include "evidence/layer_words.h"
#include "image/paint.h"
#include "layout/box_index.h"
#include "pdf/saved_objects.h"
#include "sandbox/scope.h"
#include "sources/pages/page_text.h"
#include "sources/pages/verify_ink.h"
#include "sources/pages/verify_rebuilt.h"
#include "sources/sandboxed/pages.h"
#include "text/bidi.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

using sources::reject;

// With a space after each word.
std::string spaced_words(const std::vector<Glyph>& glyphs) {
  std::string text;
  for (const Glyph& glyph : glyphs)
    text.append(glyph.follows_space ? " " : "").append(to_utf8(glyph.text));
  return text + ' ';
}

std::vector<std::string> skeletons_of(std::string_view words) {
  std::vector<std::string> skeletons;
  for (std::size_t at = 0, end = words.find(' '); end != std::string_view::npos;
       at = end + 1, end = words.find(' ', at))
    skeletons.push_back(skeleton_of(words.substr(at, end - at)));
  return skeletons;
}

// Those of `words` for which `others` has no equal, joined.
std::u32string unmatched(const std::vector<std::string>& words,
                         const std::vector<std::string>& others) {
  std::map<std::string_view, int> counts;
  for (const std::string& other : others) ++counts[other];
  std::u32string left;
  for (const std::string& word : words) {
    if (--counts[word] < 0) left += to_utf32(word);
  }
  return left;
}

bool has_only_kept_words(std::string_view saved_text, std::string_view kept_text) {
  const std::vector<std::string> saved = skeletons_of(saved_text);
  const std::vector<std::string> kept = skeletons_of(kept_text);
  std::u32string surplus = unmatched(saved, kept);
  std::u32string missing = unmatched(kept, saved);
  // PDFium may put a word's spaces elsewhere, and reorders words of mixed direction. So the words
  // that it has changed, and only those, are compared by their letters.
  std::ranges::sort(surplus);
  std::ranges::sort(missing);
  return std::ranges::includes(missing, surplus);
}

bool has_text_under(std::span<const Bar> bars, const std::vector<Glyph>& glyphs) {
  std::vector<Box> boxes;
  for (const Bar& bar : bars) boxes.push_back(bounds_of(bar.outline));
  const layout::BoxIndex index(std::move(boxes));
  return std::ranges::any_of(glyphs, [&](const Glyph& glyph) {
    const auto lies_over = [&](std::size_t i) {
      const Affine level = Affine::turn(-angle_of(bars[i].outline));
      return bounds_of(level(bars[i].outline)).contains(level(glyph.ink.centre()));
    };
    return std::ranges::any_of(index.touching(glyph.ink), lies_over) &&
           has_letter_or_digit(to_utf8(glyph.text));
  });
}

// By where the input's own text has each word, whatever the findings say of its place. A word may
// stay as often as the page has it besides its removed mentions.
bool shows_removed_text(const TextLayer& input, const PageImage& saved,
                        std::span<const PlacedWord> removed, std::string_view other_words) {
  std::map<std::string, int> allowed;
  for (const PlacedWord& word : removed) allowed[skeleton_of(word.text)] = 0;
  allowed.erase("");
  for (const std::string& word : skeletons_of(other_words)) {
    if (const auto entry = allowed.find(word); entry != allowed.end()) ++entry->second;
  }
  return std::ranges::any_of(evidence::words_of_layer(input.glyphs).words,
                             [&](const evidence::PageWord& word) {
                               const auto entry = allowed.find(skeleton_of(word.text));
                               return entry != allowed.end() && word.is_sound() &&
                                      !is_black(saved, word.outline) && --entry->second < 0;
                             });
}

}  // namespace

void PageVerifier::expect(const PageRecord& record, std::span<const Removal> removals,
                          const Cover& cover, std::span<const Finding> rejected, bool is_rebuilt) {
  ExpectedPage& page = pages_.emplace_back(ExpectedPage{record.page.report.number});
  if (record.page.report.status == PageStatus::failed) return;
  page = {page.number,       is_rebuilt,         record.has_hidden_text,
          record.page.width, record.page.height, cover.painted()};
  std::vector<bool> is_removed(record.words.size());
  for (const Removal& removal : removals) {
    if (removal.finding->is_sure) values_.add(removal.finding->text);
    page.excused.append(removal.replacement).append("|");
    for (const std::size_t id : removal.finding->words) {
      if (!is_removed[id]) page.removed_words.push_back(record.words[id]);
      is_removed[id] = true;
    }
  }
  std::vector<bool> starts_cell(record.words.size());
  for_each_block(record.page.blocks, [&](const Block& block) {
    for (const Cell& cell : block.table.cells) {
      if (!cell.words.empty()) starts_cell[cell.words[0].word] = true;
    }
  });
  for (const std::size_t id : reading_order(record)) {
    if (starts_cell[id] || is_removed[id]) page.kept_words += "| ";
    if (is_removed[id]) continue;
    page.other_words.append(record.words[id].text).append(" ");
    if (!cover.takers[id]) page.kept_words.append(record.words[id].text).append(" ");
  }
  for (const Finding& finding : rejected) {
    for (const std::size_t id : finding.words)
      page.excused.append(record.words[id].text).append(" ");
  }
  // A reason is the user's own text.
  for (const Removal& removal : removals) page.excused.append("|").append(removal.reason);
}

std::multiset<std::string> PageVerifier::values_in(std::string_view text) const {
  if (values_.mentions_in(text).empty()) return {};
  // A value may be part of a phrase that the policy keeps.
  std::string rest = valid_utf8(text);
  std::ranges::replace(rest, '\t', '|');  // Between two cells.
  const pii::Tokens tokens(rest);
  std::vector<pii::Claim> spared;
  policy_.never().find(tokens, pii::Basis::user, spared);
  for (const pii::Claim& phrase : spared) {
    const Range place = tokens.text().to_original(phrase.place);
    rest.replace(place.begin, place.size(), place.size(), '|');
  }
  return values_.mentions_in(rest);
}

void PageVerifier::verify_page(PageSource& saved, PageSource& input, int index, double dpi) const {
  const ExpectedPage& expected = pages_[index];
  const int number = expected.number;
  // A picture without bars need only show that it can be drawn.
  PageImage page = saved.render(
      index, {.dpi = expected.bars.empty() && !expected.is_rebuilt ? 9 : dpi, .reads_text = true});
  const auto differs = [](double length, double wanted) {
    return wanted > 0 && std::abs(length / wanted - 1) > 1e-4;
  };
  if (differs(page.width, expected.width) || differs(page.height, expected.height) ||
      !page.damage.empty())
    reject("page ", number, " is damaged, or has another size");

  const std::string layer = spaced_words(page.layer.glyphs);
  if (!has_only_kept_words(layer, expected.kept_words))
    reject("page ", number, " has text that was not to be kept");
  const auto holds_value = [&](std::string_view text) {
    return !std::ranges::includes(values_.mentions_in(expected.excused), values_in(text));
  };
  // An image has no text, and right-to-left text comes back in another order. The kept words tell
  // whether a mention is only two cells that happen to spell a value.
  const bool reads_back = saved.is_scalable() && !has_right_to_left(layer);
  if ((!reads_back || holds_value(layer)) && holds_value(expected.kept_words))
    reject("page ", number, " still shows a value that is removed elsewhere");
  if (expected.is_rebuilt &&
      !matches_source(
          {page.pixels, page.width, page.height},
          input.render(number - 1, {.dpi = dpi, .reads_text = expected.has_hidden_text}),
          expected.bars))
    reject("page ", number, " does not look as its source does");
  if (expected.bars.empty()) return;

  if (has_text_under(expected.bars, page.layer.glyphs))
    reject("page ", number, " has text under a bar");
  if (!are_bars_opaque(page, expected.bars) ||
      (expected.is_rebuilt &&
       !is_nothing_under(expected.bars, saved.render(index, {.dpi = dpi, .draws_bars = false}))))
    reject("page ", number, " shows something under a bar");
  if (expected.removed_words.empty()) return;
  for (const Bar& bar : expected.bars) {
    if (!bar.label.empty() && !bar.is_note)
      fill(page.pixels, page.to_pixels()(bar.outline), {0, 0, 0});
  }
  const PageImage original =
      input.render(number - 1, {.reads_text = true, .reads_annotations = false});
  if (!is_ink_gone(original, page, expected.removed_words) ||
      shows_removed_text(original.layer, page, expected.removed_words, expected.other_words))
    reject("page ", number, " still shows the ink of a removed word");
}

std::string PageVerifier::fault_of(const Bytes& saved, PageSource& input, double dpi) const try {
  verify_page(*sources::open_pages_in_worker(saved, ""), input, 0, dpi);
  return "";
} catch (const Error& error) {
  if (error.code() == ErrorCode::input) return "cannot be read again";
  if (error.code() != ErrorCode::verification) throw;
  const std::string_view message = error.what();
  const std::string page = concat("page ", pages_[0].number, ' ');
  return std::string(message.substr(message.find(page) + page.size()));
}

void PageVerifier::verify_pages(const Bytes& saved, const Bytes& input, const std::string& password,
                                double dpi) const {
  try {
    const std::unique_ptr<PageSource> saved_pages = sources::open_pages_in_worker(saved, "");
    const std::unique_ptr<PageSource> input_pages = sources::open_pages_in_worker(input, password);
    if (saved_pages->page_count() != std::ssize(pages_)) reject("a page is missing");
    InOrder<bool> verified(
        pages_.size(), threads_, observer_,
        [&, job = sandbox::Scope::job()](std::size_t i, const Observer& watcher) {
          const sandbox::Scope time(job, watcher);
          try {
            verify_page(*saved_pages, *input_pages, static_cast<int>(i), dpi);
          } catch (const sandbox::WorkerLost&) {
            // The page has been drawn before, so one loss is no reason to give up the whole file.
            verify_page(*saved_pages, *input_pages, static_cast<int>(i), dpi);
          }
          return true;
        });
    for (std::size_t i = 0; i < pages_.size(); ++i) {
      announce(observer_, {Stage::verify, i, pages_.size()});
      verified.next();
      saved.release_pages();
      input.release_pages();
    }
    const auto verify_bytes = [&](std::string_view bytes) {
      verify_document(bytes);
      saved.release_pages();
    };
    saved_pages->is_scalable() ? pdf::for_each_object(saved.view(), verify_bytes)
                               : verify_bytes(saved.view());
  } catch (const Error& error) {
    if (error.code() == ErrorCode::interrupted || error.code() == ErrorCode::verification) throw;
    reject("it cannot be read again: ", error.what());
  } catch (const std::runtime_error&) {
    reject("its structure is damaged");
  }
}

// A format may repeat a text, so mentions are not counted here.
void PageVerifier::verify_document(std::string_view saved) const {
  std::multiset<std::string> left = values_in(saved);
  for (auto page = pages_.begin(); page != pages_.end() && !left.empty(); ++page) {
    for (const std::string& value : values_.mentions_in(page->excused)) left.erase(value);
  }
  if (!left.empty()) reject("it still holds a value that was to be removed");
}

}  // namespace hushpage::pages
