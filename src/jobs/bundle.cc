#include "jobs/bundle.h"

#include <iomanip>

#include "base/fail.h"
#include "codecs/stored_image.h"
#include "evidence/lettering.h"
#include "image/warp.h"
#include "sources/pages/slips.h"
#include "sources/sandboxed/page_members.h"
#include "text/unicode.h"

namespace hushpage {

// So that a page can wait out of memory.
HUSHPAGE_MEMBERS(pdf::PlacedImage, image, place);
HUSHPAGE_MEMBERS(pdf::NewWord, text, place, glyphs, copied_texts, has_space_after);
HUSHPAGE_MEMBERS(pdf::Area, outline, is_painted, label);
HUSHPAGE_MEMBERS(pdf::Element, role, children, words, areas, attributes, actual_text, description,
                 level, title);
HUSHPAGE_MEMBERS(pdf::NewPage, number, width, height, points_per_unit, rotation, language, script,
                 copied, shapes, images, ornaments, elements, outlines, footer, bookmark);

Bundle::Bundle(sources::Result& result, const std::string& first_number, bool is_archival)
    : writer_([&result](std::string_view bytes) { result.write(bytes); }, is_archival),
      prefix_(first_number.substr(0, first_number.find_last_not_of("0123456789") + 1)),
      digits_(first_number.substr(prefix_.size())) {
  constexpr std::size_t kMostDigits = 12;
  if (digits_.size() > kMostDigits || valid_utf8(prefix_) != prefix_)
    fail(ErrorCode::usage, "--bates must be a text and up to 12 digits, such as HR-000001");
  if (digits_.empty()) digits_ = "000001";
  evidence::label_width(number_at(0));  // Refuses letters that cannot be drawn, before any work.
}

std::string Bundle::number_at(std::uint64_t index) const {
  return concat(prefix_, std::setfill('0'), std::setw(static_cast<int>(digits_.size())),
                std::stoull(digits_) + index);
}

std::string Bundle::number_of(const JobFile& file, int page) const {
  return number_at(first_pages_.at(&file) + page - 1);
}

void Bundle::hold(const JobFile& file, const pdf::NewPage& page) {
  const std::size_t begin = waiting_.size();
  waiting_.append(sandbox::Message::of(page).fields);
  held_[&file].push_back({begin, waiting_.size()});
}

// The number stands below the page, which shrinks to make room, so that it covers nothing.
void Bundle::add_page(pdf::NewPage page) {
  constexpr double kLinePoints = 11;
  constexpr double kLinePixels = 46;
  const std::string number = number_at(pages_++);
  const double shape = evidence::label_width(number);
  const double line = std::min(kLinePoints / page.points_per_unit, page.width / (shape + 4));
  page.footer = 2.6 * line;
  const Box place{page.width - (shape + 2) * line, page.height + 0.2 * line, page.width - 2 * line,
                  page.height + 1.2 * line};
  Image stamp(static_cast<std::size_t>(std::ceil(shape * kLinePixels)),
              static_cast<std::size_t>(kLinePixels), 255);
  evidence::write_label(stamp, number, corners_of(extent_of(stamp)), {0, 0, 0});
  page.images.push_back({codecs::stored_exactly(stamp), place});
  page.elements.push_back(
      {.role = std::string(pdf::Element::kArtifact), .words = {{number, corners_of(place)}}});
  writer_.add(page);
}

void Bundle::add(const JobFile& file) {
  first_pages_[&file] = pages_;
  const std::vector<Range> held = std::exchange(held_[&file], {});
  // Of a file that was not read, nobody knows whom its name names.
  const std::string name = file.outcome.error ? "A file" : valid_utf8(file.result_name());
  if (file.outcome.error || held.empty()) {
    pdf::NewPage slip = pages::slip_page(
        {evidence::can_write(name) ? name : "A file",
         file.outcome.error ? "It could not be redacted, and is not in this release."
                            : "It has no pages. It comes with this bundle, as a file of its own."});
    slip.bookmark = name;
    return add_page(std::move(slip));
  }
  for (const Range& place : held) {
    sandbox::Message message;
    message.fields = waiting_.read(place.begin, place.size());
    auto page = message.take<pdf::NewPage>();
    if (&place == held.data()) page.bookmark = name;
    add_page(std::move(page));
  }
}

}  // namespace hushpage
