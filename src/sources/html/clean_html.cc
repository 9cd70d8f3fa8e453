#include "sources/html/clean_html.h"

#include <re2/re2.h>

#include <algorithm>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "pii/recognizers/labels.h"
#include "sources/compound/colour.h"
#include "sources/html/style_sheet.h"
#include "sources/markup/attributes.h"
#include "sources/tables/key_path.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

constexpr std::string_view kAllowedTags =
    " html head title body div p span a b i u s em strong small big sub sup br hr wbr font center"
    " h1 h2 h3 h4 h5 h6 ul ol li dl dt dd table caption colgroup col thead tbody tfoot tr td th"
    " blockquote pre code kbd samp tt var q cite abbr dfn mark time del ins strike bdi bdo nobr img"
    " figure figcaption address article aside section header footer main nav details summary"
    " fieldset legend label input textarea select option optgroup button ruby rt rp ";
// They are shown in some way that cannot be searched.
constexpr std::string_view kEmbeddedTags = " svg canvas iframe object embed applet audio video ";
constexpr std::string_view kLookAttributes =
    " align valign width height border cellpadding cellspacing colspan rowspan span bgcolor color"
    " size dir lang start type scope rows cols ";
constexpr std::string_view kTextAttributes = " alt value placeholder ";
// These may say what their element holds, as `class="dob"` does.
constexpr std::string_view kLabelAttributes =
    " class id name for itemprop data-label aria-label autocomplete ";
// Deeper elements lose their tags, and keep their text.
constexpr std::size_t kDeepest = 200;

std::string unescaped(std::string_view value) {
  MappedText storage;
  return std::string(unescape({value}, kReferences, storage).text);
}

bool is_label(std::string_view value) { return is_known_name(value) && pii::read_heading(value); }

// HTML needs no end tag for these. A new one ends the last, unless one of `bounds` lies between.
struct ImpliedEnd {
  std::string_view starts, ends, bounds;
};
constexpr ImpliedEnd kImpliedEnds[] = {
    {" li ", " li ", " ul ol "},
    {" dt dd ", " dt dd ", " dl "},
    {" td th ", " td th ", " tr table "},
    {" tr ", " tr ", " table "},
    {" option ", " option ", " select "},
    {" body ", " head ", " "},
    {" p div ul ol dl table h1 h2 h3 h4 h5 h6 blockquote pre hr section ", " p ",
     " td th button object "},
};

class Cleaner {
 public:
  Cleaner(std::string_view html, const CleanHtml::Options& options, Omissions& omissions)
      : html_(html), options_(options), omissions_(omissions), offsets_(html) {}

  CleanHtml clean() && {
    walk([](Range) {},
         [&](const Tag& tag, Range raw_text) {
           if (is_one_of(tag.inside.in(html_), " style ")) sheet_.add(raw_text.in(html_));
           has_other_sheets_ =
               has_other_sheets_ || is_one_of(attribute_of(html_, tag, " rel "), " stylesheet ");
         });
    walk([&](Range text) { add_text(text); }, [&](const Tag& tag, Range) { add_tag(tag); });
    return std::move(result_);
  }

 private:
  struct Element {
    std::string name, written;  // The second is empty if its tags are left out.
    bool is_dropped = false;    // With all that it holds.
    // Each of these hides its own text, but an element in it may undo that.
    bool has_no_size = false, is_invisible = false;
    Colour ink = kBlack, ground = kWhite;
    bool has_lost_ground = false;  // It was a picture or a gradient.

    bool hides_text() const {
      return is_dropped || has_no_size || is_invisible || are_alike(ink, ground);
    }
  };

  template <typename OnText, typename OnTag>
  void walk(const OnText& on_text, const OnTag& on_tag) const {
    std::size_t start = 0;
    for (std::size_t at = html_.find('<'); at != std::string_view::npos;) {
      const Tag tag = tag_at(html_, at);
      if (is_text(tag)) {
        // No tag can end after a quote that is never closed, and trying each would take long.
        const bool is_last = tag.is_cut_short && ++cut_tags_ > kDeepest;
        at = is_last ? std::string_view::npos : html_.find('<', at + 1);
        continue;
      }
      on_text({start, at});
      start = raw_text_end(html_, tag);
      on_tag(tag, {tag.end, start});
      at = html_.find('<', start);
    }
    on_text({start, html_.size()});
    cut_tags_ = 0;
  }

  // "<Nuria Velt>" is text that nobody escaped.
  bool is_text(const Tag& tag) const {
    if (tag.kind != Tag::Kind::start) return tag.kind == Tag::Kind::none;
    const std::string_view name = tag.inside.in(html_);
    return tag.attributes.size() == 1 && tag.attributes[0].name.size() == 0 &&
           !is_one_of(name, kAllowedTags) && !is_one_of(name, kEmbeddedTags) &&
           !is_one_of(name, " script style template form ") && !has_word(tag, " hidden ");
  }

  bool has_word(const Tag& tag, std::string_view word) const {
    return std::ranges::any_of(tag.attributes, [&](const Tag::Attribute& attribute) {
      if (attribute.name.size() > 0) return is_one_of(attribute.name.in(html_), word);
      std::string words = concat(' ', lower_case(attribute.value.in(html_)), ' ');
      std::ranges::replace_if(
          words, [](char byte) { return byte == '\n' || byte == '\r' || byte == '\t'; }, ' ');
      return words.find(word) != std::string::npos;
    });
  }

  void write(std::string_view text) {
    result_.html += text;
    written_ += count_code_points(text);
  }

  void add_text(Range place) {
    if (place.size() == 0) return;
    if (!open_.empty() && open_.back().hides_text()) {
      if (has_letter_or_digit(place.in(html_))) note_dropped_text();
      return;
    }
    for (std::size_t at = place.begin; at < place.end;) {
      const std::size_t end =
          at + std::min(Range{at, place.end}.in(html_).find('<'), place.end - at);
      result_.shifts.push_back({written_, offsets_(at)});
      write(Range{at, end}.in(html_));
      if (end < place.end) write("&lt;");
      at = end + 1;
    }
  }

  void note_dropped_text() {
    if (std::exchange(has_counted_, true)) return;
    const auto first = std::ranges::find(open_, true, &Element::is_dropped);
    if (first != open_.end() && first->name == "svg") {
      omissions_.left_out.emplace_back("a drawing", "SVG cannot be searched");
    } else if (first == open_.end() || !is_one_of(first->name, " xml ")) {
      omissions_.count(Hidden::text);
    }
  }

  void add_tag(const Tag& tag) {
    const std::string name = lower_case(tag.inside.in(html_));
    if (tag.kind == Tag::Kind::start) return open(name, tag);
    if (tag.kind == Tag::Kind::end) {
      const auto element = std::ranges::find(open_ | std::views::reverse, name, &Element::name);
      if (element != open_.rend()) close_from(open_.rend() - element - 1, true);
    } else if (name.starts_with("doctype")) {
      write("<!DOCTYPE html>");
    } else if (tag.kind != Tag::Kind::declaration) {
      omissions_.count(Hidden::comment);
    }
  }

  // An end tag that the page lacks is written only where the tags around it do not imply it.
  void close_from(std::size_t depth, bool has_end_tag) {
    for (; open_.size() > depth; open_.pop_back(), line_.pop_back()) {
      const std::string& name = open_.back().written;
      const bool is_implied = is_one_of(name, " p li dt dd td th tr option ") &&
                              !(has_end_tag && open_.size() == depth + 1);
      if (!name.empty() && !is_implied) write(concat("</", name, '>'));
    }
  }

  void close_implied(const std::string& name) {
    for (const ImpliedEnd& rule : kImpliedEnds) {
      if (!is_one_of(name, rule.starts)) continue;
      for (std::size_t i = open_.size(); i > 0 && !is_one_of(open_[i - 1].name, rule.bounds); --i) {
        if (is_one_of(open_[i - 1].name, rule.ends)) return close_from(i - 1, false);
      }
    }
  }

  void open(const std::string& name, const Tag& tag) {
    close_implied(name);
    const auto attribute = [&](std::string_view key) { return attribute_of(html_, tag, key); };
    line_.push_back(names_of_element(name, attribute(" class "), attribute(" id ")));
    Declarations style = sheet_.declarations_for(line_);
    add_declarations(unescaped(attribute(" style ")), style);

    Element element = open_.empty() ? Element() : open_.back();
    element.name = name;
    element.written.clear();
    if (!element.is_dropped) {
      has_counted_ = false;
      take_look(tag, style, element);
      element.is_dropped = drops(name, tag, style);
    }
    if (!element.is_dropped && open_.size() < kDeepest)
      element.written = write_tag(name, tag, style);
    const bool is_empty =
        is_void(name) || (tag.closes_itself && !is_one_of(name, " script style "));
    if (!is_empty && open_.size() < kDeepest) return open_.push_back(std::move(element));
    line_.pop_back();
    if (!is_void(name) && !element.written.empty()) write(concat("</", element.written, '>'));
  }

  // May change the colour in `style`, so that what the page shows is legible in the result too.
  void take_look(const Tag& tag, Declarations& style, Element& element) const {
    const auto given = [&](std::initializer_list<const char*> properties,
                           std::string_view attribute) {
      for (const char* property : properties) {
        if (style.contains(property)) return style.at(property);
      }
      return lower_case(attribute_of(html_, tag, attribute));
    };
    if (const std::string size = value_of(style, "font-size"); !size.empty())
      element.has_no_size = size[0] == '0' && size.find_first_of("123456789") == std::string::npos;
    if (const std::string visibility = value_of(style, "visibility");
        !visibility.empty() && element.name != "body")
      element.is_invisible = visibility == "hidden" || visibility == "collapse";
    const std::string ground =
        given({"background-image", "background", "background-color"}, " bgcolor background ");
    if (!ground.empty() && !is_one_of(ground, " none transparent inherit initial ")) {
      element.ground = colour_of(ground);
      element.has_lost_ground = write_allowed({{"background", ground}}).empty();
    }
    const std::string ink = given({"color"}, " color text ");
    if (!ink.empty() && ink != "inherit") element.ink = colour_of(ink);
    if (ink.empty() && element.name == "a") element.ink.reset();
    const bool is_unsure = has_other_sheets_ || sheet_.has_unknown_colours();
    if ((is_unsure && are_alike(element.ink, element.ground)) ||
        (element.has_lost_ground && are_alike(element.ink, kWhite))) {
      style["color"] = "gray";
      element.ink.reset();
    }
  }

  bool drops(const std::string& name, const Tag& tag, const Declarations& style) {
    if (name == "script") omissions_.count(Hidden::script);
    if (is_one_of(name, kEmbeddedTags)) omissions_.count(Hidden::other_part);
    if (is_one_of(name, " script style template xml link base source track area param ") ||
        is_one_of(name, kEmbeddedTags))
      return true;
    if (name == "input" && is_one_of(attribute_of(html_, tag, " type "), " hidden password ")) {
      omissions_.count(Hidden::text, attribute_of(html_, tag, " value ").empty() ? 0 : 1);
      return true;
    }
    // A page that hides itself whole means its script to show it.
    return !is_one_of(name, " html body ") && (hides(style) || has_word(tag, " hidden "));
  }

  void write_meta(const Tag& tag) {
    static const RE2 kCharset(R"((?i)charset\s*=\s*["']?([\w-]{1,20}))");
    std::string charset;
    if (!RE2::PartialMatch(std::string(Range{tag.inside.end, tag.end}.in(html_)), kCharset,
                           &charset)) {
      omissions_.count(Hidden::metadata);
    } else if (options_.keeps_charset) {
      write(concat("<meta charset=\"", charset, "\">"));
    }
  }

  // Returns the name that it has in the result.
  std::string write_tag(const std::string& name, const Tag& tag, const Declarations& style) {
    if (name == "meta") write_meta(tag);
    if (name == "meta" || name == "form") return "";
    const bool is_allowed = is_one_of(name, kAllowedTags);
    std::string written = is_allowed ? name : name.find('-') != std::string::npos ? "div" : "span";
    write("<" + written);
    if (name == "img") write_picture(unescaped(trim(attribute_of(html_, tag, " src "))));
    if (!is_allowed && is_label(name)) write(concat(" class=\"", name, '"'));
    for (const Tag::Attribute& attribute : tag.attributes) write_attribute(name, attribute);
    for (const std::string_view word : {" checked ", " selected ", " open ", " disabled "}) {
      if (has_word(tag, word)) write(word.substr(0, word.size() - 1));
    }
    if (const std::string look = write_allowed(style); !look.empty())
      write(concat(" style=\"", look, '"'));
    write(">");
    return written;
  }

  void write_picture(std::string address) {
    const std::string scheme = lower_case(valid_utf8(address.substr(0, 5)));
    if (scheme != "data:" && !scheme.starts_with("cid:"))
      return omissions_.count(Hidden::remote_picture, address.empty() ? 0 : 1);
    write(concat(" src=\"#", result_.pictures.size(), '"'));
    result_.pictures.push_back(std::move(address));
  }

  void write_attribute(const std::string& tag_name, const Tag::Attribute& attribute) {
    static const RE2 kLook(R"([#\w%.+-]{1,16})");
    const std::string name = lower_case(attribute.name.in(html_));
    const std::string_view value = attribute.value.in(html_);
    const bool is_link = tag_name == "a" && name == "href";
    if (is_link && !options_.keeps_links) {
      omissions_.count(Hidden::link, value.starts_with('#') ? 0 : 1);
      return write(" href=\"#\"");
    }
    const bool is_kept =
        is_link || is_one_of(name, kTextAttributes) ||
        (is_one_of(name, kLookAttributes) && RE2::FullMatch(std::string(value), kLook)) ||
        (is_one_of(name, kLabelAttributes) && is_label(value));
    if (name.empty() || !is_kept) return;
    write(concat(' ', name, "=\""));
    result_.shifts.push_back({written_, offsets_(attribute.value.begin)});
    write(replace_all(replace_all(value, "\"", "&quot;"), "<", "&lt;") + '"');
  }

  std::string_view html_;
  const CleanHtml::Options& options_;
  Omissions& omissions_;
  CodePointOffsets offsets_;
  StyleSheet sheet_;
  bool has_other_sheets_ = false;
  std::vector<Element> open_;
  std::vector<ElementNames> line_;  // Of those.
  bool has_counted_ = false;        // The text of the element that is being dropped.
  mutable std::size_t cut_tags_ = 0;
  CleanHtml result_;
  std::size_t written_ = 0;  // In code points.
};

}  // namespace

CleanHtml clean_html(std::string_view html, const CleanHtml::Options& options,
                     Omissions& omissions) {
  return Cleaner(html, options, omissions).clean();
}

}  // namespace hushpage::sources
