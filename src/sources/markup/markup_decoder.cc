#include "sources/markup/markup_decoder.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "sources/decoders/nested_text.h"
#include "sources/markup/attributes.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

// Deeper elements are not remembered; their text is still searched.
constexpr std::size_t kDeepest = 256;

bool has_named_attribute(const Tag& tag) {
  return std::ranges::any_of(tag.attributes,
                             [](const Tag::Attribute& one) { return one.name.size() > 0; });
}

bool is_embedded_tag(std::string_view text, const Tag& tag,
                     const std::unordered_set<std::string_view>& closed_names) {
  if (tag.kind != Tag::Kind::start) return tag.kind != Tag::Kind::none;
  const std::string_view name = tag.inside.in(text);
  if (!has_named_attribute(tag) && !tag.attributes.empty()) return false;
  return tag.closes_itself || closed_names.contains(name) || is_void(name) ||
         is_one_of(name, " p li td th tr ");
}

std::size_t span_of(std::string_view number) {
  constexpr std::size_t kWidest = 64;
  std::size_t span = 1;
  std::from_chars(number.data(), number.data() + number.size(), span);
  return std::clamp<std::size_t>(span, 1, kWidest);
}

// In a document type's declarations, only what is quoted is text.
void add_declaration(const MappedView& text, PieceBuilder& out) {
  const std::string_view keyword = text.text.substr(0, text.text.find_first_of(" \t\r\n"));
  if (!is_one_of(keyword, " doctype element attlist entity notation "))
    return out.postpone(text, Quoting::none, {});
  for (std::size_t at = text.text.find_first_of("\"'"); at != std::string_view::npos;) {
    const std::size_t end = std::min(text.text.find(text.text[at], at + 1), text.size());
    out.postpone(text.part({at + 1, end}), Quoting::xml_attribute, {});
    at = text.text.find_first_of("\"'", end + 1);
  }
}

bool is_footnote_mark(std::string_view text) {
  return text.size() <= 3 && std::ranges::all_of(text, is_ascii_digit);
}

bool is_plain_label(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  return text.size() <= kLongest && is_known_name(text) &&
         pii::read_heading(text).reach != pii::Reach::role;
}

}  // namespace

bool MarkupDecoder::is_tag(std::string_view text, const Tag& tag) const {
  if (dialect_ == Dialect::embedded) return is_embedded_tag(text, tag, *closed_names_);
  // "<Nuria Velt>" is text that nobody escaped.
  return tag.kind != Tag::Kind::none && (tag.attributes.empty() || has_named_attribute(tag) ||
                                         role_of(tag.inside.in(text), false) != Role::data);
}

Role MarkupDecoder::role_in_place(std::string_view name) const {
  // Spreadsheets, DocBook and OpenDocument.
  if (!open_.empty() && is_one_of(name, " cell entry table-cell ") &&
      is_one_of(open_.back().name, " row table-row "))
    return Role::cell;
  const Role role = role_of(name, dialect_ == Dialect::xml);
  const bool is_html_block =
      dialect_ == Dialect::html &&
      (name.find('-') != std::string_view::npos || is_one_of(name, " address "));
  return role == Role::data && is_html_block ? Role::block : role;
}

void MarkupDecoder::widen_gap(Role role, std::string_view name) {
  Gap gap = Gap::boundary;
  switch (role) {
    case Role::inside: gap = is_one_of(name, " img input ") ? Gap::space : Gap::none; break;
    case Role::raised: gap = Gap::none; break;
    case Role::data: gap = Gap::space; break;
    case Role::term:
    case Role::meaning:
    case Role::line: gap = Gap::line; break;
    case Role::block: gap = Gap::paragraph; break;
    default: break;
  }
  gap_ = std::max(gap_, gap);
}

// HTML needs no end tag for a cell, a row, a paragraph or an item.
void MarkupDecoder::close_implied(Role role, std::string_view name) {
  if (dialect_ == Dialect::xml || open_.empty()) return;
  if (role == Role::cell || role == Role::row) {
    for (std::size_t i = open_.size(); i > 0 && open_[i - 1].role != Role::table; --i) {
      if (open_[i - 1].role == role) return close_from(i - 1);
    }
  }
  const bool is_in_list = is_one_of(name, " dt dd ") && is_one_of(open_.back().name, " dt dd ");
  if (is_in_list || (open_.back().name == name && is_one_of(name, " p li option "))) close_last();
}

void MarkupDecoder::open(const MappedView& text, const Tag& tag) {
  const std::string_view name = local_name(tag.inside.in(text.text));
  const Role role = role_in_place(name);
  close_implied(role, name);
  const bool is_data = role == Role::data;
  widen_gap(role, name);
  has_reopened_ = has_closed_;
  // Elements side by side are separate values, unless they stand within a text.
  if (has_closed_ && (is_data || has_closed_data_) && (open_.empty() || !open_.back().has_own_text))
    gap_ = Gap::boundary;

  Element element{std::string(name), role, ++elements_,
                  std::string(name_in_attributes(text.text, tag, is_data))};
  if (is_data && !open_.empty() && !open_.back().pair_name.empty() &&
      (is_value_key(name) || is_one_of(name, " string date integer real text ")))
    element.label = std::exchange(open_.back().pair_name, "");
  if (role == Role::meaning || (element.label.empty() && is_one_of(name, " input textarea ")))
    element.label = role == Role::meaning ? term_ : std::exchange(term_, "");
  if (role == Role::cell) {
    element.span = {span_of(attribute_of(text.text, tag, " colspan ")),
                    span_of(attribute_of(text.text, tag, " rowspan "))};
  }
  const bool names_value = is_data || is_one_of(name, " input meta ");
  path_.enter(names_value && !element.label.empty() ? element.label : is_data ? name : "");
  // A page comes here written anew, with only CSS's own words in its styles. A font may have a
  // name.
  Tag searched = tag;
  if (dialect_ == Dialect::html)
    std::erase_if(searched.attributes,
                  [&](const Tag::Attribute& one) { return one.name.in(text.text) == "style"; });
  add_attributes(text, searched, is_data, path_, out_);
  if (role == Role::table) tables_.emplace_back();
  open_.push_back(std::move(element));
  if (tag.closes_itself || open_.size() > kDeepest ||
      (dialect_ != Dialect::xml && is_void(name) && !is_data))
    close_last();
}

void MarkupDecoder::state_field(Element& element, Range place) {
  Passage& passage = out_.passage();
  const std::string_view text = place.in(passage.text);
  Passage::Field field{place, element.label};
  if (element.role == Role::data) {
    if (!element.has_own_text) return;
    if (is_name_key(element.name) && !open_.empty() && is_known_name(text)) {
      open_.back().pair_name = text;
      field = {.place = place, .is_label = true};
    } else {
      field.label = path_.label_for("", text);
      // Within a text, a field's end would only cut a value in two.
      const bool is_in_text = is_before_text_ || (!open_.empty() && open_.back().has_own_text);
      if (is_in_text && !pii::read_heading(field.label)) return;
    }
  } else if (element.role == Role::term) {
    term_ = text.substr(0, kLongestLabel + 1);
    if (!is_plain_label(text)) return;
    field = {.place = place, .is_label = true};
  } else if (element.role != Role::meaning && element.name != "textarea") {
    // A class such as "card" or "name" is more often about looks than about data.
    if (element.label.empty()) return;
    const Cell cell(passage.text, place);
    if (!cell.is_data() || cell.fit(pii::read_heading(element.label)) <= 0 ||
        std::ranges::count_if(text, is_ascii_lower) > 8)
      return;
  }
  passage.fields.push_back(std::move(field));
}

void MarkupDecoder::close_last() {
  Element element = std::move(open_.back());
  open_.pop_back();
  const bool is_whole = element.text_begin && element.boundaries == boundaries_;
  const Range place{is_whole ? *element.text_begin : out_.size(), out_.size()};
  if (is_whole) {
    state_field(element, place);
    last_closed_text_ = place;
  }
  path_.leave();
  if (element.role == Role::cell)
    tables_.back().add_cell(place, open_.empty() ? 0 : open_.back().number, element.span);
  if (element.role == Role::table) {
    tables_.back().state_fields(out_);
    tables_.pop_back();
  }
  widen_gap(element.role, element.name);
  has_closed_ = true;
  has_closed_data_ = has_closed_data_ || element.role == Role::data;
}

void MarkupDecoder::close_from(std::size_t depth) {
  while (open_.size() > depth) close_last();
}

void MarkupDecoder::end_gap(std::size_t raw_end, std::string_view next) {
  const std::string& text = out_.passage().text;
  const bool is_joined = gap_ == Gap::none && spaces_.empty() && has_reopened_;
  // A label in an element of its own belongs to the element after it.
  if ((is_joined || gap_ == Gap::paragraph) && last_closed_text_.size() > 0 &&
      is_plain_label(last_closed_text_.in(text))) {
    gap_ = Gap::line;
  } else if (is_joined && !text.empty() && next.size() > 1 && !is_ascii_upper(text.back()) &&
             text.back() != '-' && text.back() != '\'' && is_ascii_upper(next[0])) {
    gap_ = Gap::space;  // Two items that only a style sheet parts.
  }
  // Mailers make each line of an address a paragraph.
  constexpr std::size_t kLongestLine = 48;
  if (gap_ == Gap::paragraph && dialect_ == Dialect::html && last_closed_text_.size() > 0 &&
      last_closed_text_.size() <= kLongestLine && !text.ends_with('.'))
    gap_ = Gap::line;
  // A real line end would cut a row of the table that this markup stands in.
  const bool is_embedded = dialect_ == Dialect::embedded;
  std::string_view filler = spaces_;
  if (gap_ == Gap::space && spaces_.empty()) filler = " ";
  if (gap_ == Gap::line)
    filler = is_embedded && spaces_.find('\n') == std::string_view::npos ? " \v" : "\n";
  if (gap_ == Gap::paragraph) filler = is_embedded ? " \v\v" : "\n\n";
  if (gap_ == Gap::boundary) {
    filler = kBoundary;
    ++boundaries_;
    if (!is_embedded) out_.add_postponed(gap_start_);
  }
  out_.put(filler, gap_start_);
  out_.keep({gap_start_, raw_end});
  gap_ = Gap::none;
  spaces_.clear();
  has_closed_ = has_closed_data_ = has_reopened_ = false;
  last_closed_text_ = {};
}

void MarkupDecoder::add_words(const MappedView& text, const Escapes& escapes, Quoting quoting) {
  const std::string_view words = trim(text.text);
  const std::size_t begin = words.empty() ? text.size() : words.data() - text.text.data();
  spaces_ += text.text.substr(0, begin);
  if (words.empty()) return;
  if (is_footnote_mark(words) && std::ranges::any_of(open_, [](const Element& element) {
        return element.role == Role::raised;
      }))
    return;
  const MappedView own = text.part({begin, begin + words.size()});
  end_gap(own.place(0), words);
  for (auto element = open_.rbegin(); element != open_.rend() && !element->text_begin; ++element) {
    element->text_begin = out_.size();
    element->boundaries = boundaries_;
  }
  const auto owner = std::find_if(open_.rbegin(), open_.rend(), [](const Element& element) {
    return element.role == Role::data || element.role == Role::cell;
  });
  if (owner != open_.rend()) owner->has_own_text = true;
  if (!open_.empty()) open_.back().has_own_text = true;
  add_quoted(own, escapes, quoting, out_);
  gap_start_ = own.raw().end;
  spaces_ = text.text.substr(begin + words.size());
}

void MarkupDecoder::add_tag(const MappedView& text, const Tag& tag) {
  const std::string_view after = trim(text.text.substr(tag.end, 2));
  is_before_text_ = !after.empty() && after[0] != '<';
  if (tag.kind == Tag::Kind::start) {
    open(text, tag);
  } else if (tag.kind == Tag::Kind::end) {
    const std::string_view name = local_name(tag.inside.in(text.text));
    const auto element = std::find_if(open_.rbegin(), open_.rend(), [&](const Element& one) {
      return std::ranges::equal(one.name, name,
                                [](char a, char b) { return (a | 32) == (b | 32); });
    });
    if (element != open_.rend()) return close_from(open_.rend() - element - 1);
    widen_gap(role_in_place(name), name);
  } else if (tag.kind == Tag::Kind::cdata) {
    add_words(text.part(tag.inside), kNoEscapes, Quoting::cdata);
  } else if (tag.kind == Tag::Kind::comment) {
    out_.postpone(text.part(tag.inside), Quoting::xml_comment, {});
  } else {
    add_declaration(text.part(tag.inside), out_);
  }
}

std::size_t MarkupDecoder::add(const MappedView& text, std::size_t at) {
  const bool is_embedded = dialect_ == Dialect::embedded;
  gap_start_ = text.place(at);
  for (std::size_t next = at; at < text.size();) {
    next = std::min(text.text.find('<', next), text.size());
    const Tag tag = next < text.size() ? tag_at(text.text, next) : Tag();
    const bool is_text = !is_tag(text.text, tag);
    if (is_embedded && open_.empty() && (is_text || !trim(Range{at, next}.in(text.text)).empty()))
      break;
    if (is_text && next < text.size()) {
      ++next;
      continue;
    }
    add_words(text.part({at, next}), kReferences, Quoting::xml_text);
    at = next;
    if (is_text) break;
    add_tag(text, tag);
    at = next = dialect_ == Dialect::xml ? tag.end : raw_text_end(text.text, tag);
    if (at > tag.end) {
      gap_ = Gap::boundary;
      add_words(text.part({tag.end, at}), kNoEscapes, Quoting::none);
      gap_ = Gap::boundary;
    }
  }
  if (is_embedded) close_from(0);
  // The text after it brings its own line end.
  const std::string_view rest = text.text.substr(at);
  if (gap_ != Gap::boundary && (rest.starts_with('\n') || rest.starts_with('\r'))) gap_ = Gap::none;
  end_gap(text.place(at), "");
  for (MarkupTable& table : tables_) table.state_fields(out_);
  for (Element& element : open_) element.text_begin.reset();
  return at;
}

EmbeddedMarkup::EmbeddedMarkup(std::string_view text) : text_(text) {
  for (std::size_t at = text.find("</"); at != std::string_view::npos;
       at = text.find("</", at + 2)) {
    if (const Tag tag = tag_at(text, at); tag.kind == Tag::Kind::end)
      closed_names_.insert(tag.inside.in(text));
  }
}

bool EmbeddedMarkup::starts_at(std::size_t at) const {
  return is_embedded_tag(text_, tag_at(text_, at), closed_names_);
}

std::size_t EmbeddedMarkup::add(const MappedView& text, std::size_t at, PieceBuilder& out) const {
  return MarkupDecoder(MarkupDecoder::Dialect::embedded, out, &closed_names_).add(text, at);
}

}  // namespace hushpage::sources
