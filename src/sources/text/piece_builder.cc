#include "sources/text/piece_builder.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sources/decoders/nested_text.h"
#include "sources/tables/table_labels.h"

namespace hushpage::sources {
namespace {

void append_places(const MappedView& text, std::vector<std::uint32_t>& places) {
  if (text.places != nullptr) {
    places.insert(places.end(), text.places, text.places + text.size());
    return;
  }
  places.resize(places.size() + text.size());
  std::iota(places.end() - static_cast<std::ptrdiff_t>(text.size()), places.end(),
            static_cast<std::uint32_t>(text.start));
}

}  // namespace

void PieceBuilder::start_map() {
  if (!std::exchange(is_mapped_, true)) append_places({passage().text}, piece_.raw_places);
}

void PieceBuilder::copy(const MappedView& text) {
  if (text.places != nullptr || text.start != size()) start_map();
  if (is_mapped_) append_places(text, piece_.raw_places);
  passage().text += text.text;
}

void PieceBuilder::put(std::string_view text, std::size_t raw_place) {
  start_map();
  for (const char byte : text) {
    passage().text += byte;
    piece_.raw_places.push_back(static_cast<std::uint32_t>(raw_place));
  }
}

void PieceBuilder::keep(Range raw) {
  if (raw.size() > 0) piece_.syntax.push_back(raw);
}

void PieceBuilder::open(Quoting quoting, Range raw) {
  piece_.scopes.push_back(
      {{size(), size()}, raw, quoting, open_, static_cast<std::uint32_t>(depth())});
  open_ = piece_.scopes.size() - 1;
}

void PieceBuilder::close() {
  piece_.scopes[open_].text.end = size();
  open_ = piece_.scopes[open_].parent;
}

void PieceBuilder::postpone(const MappedView& text, Quoting quoting, Passage::Field field) {
  if (text.size() == 0) return;
  MappedText own{std::string(text.text)};
  append_places(text, own.places);
  own.places.push_back(static_cast<std::uint32_t>(text.raw().end));
  postponed_.push_back({std::move(own), quoting, std::move(field), open_});
}

void PieceBuilder::add_postponed(std::size_t raw_place) {
  if (postponed_.empty()) return;
  const std::size_t open = open_;
  put(kBoundary, raw_place);
  while (!postponed_.empty()) {  // An attribute may hold tags of its own.
    for (Postponed& item : std::exchange(postponed_, {})) {
      open_ = item.scope;
      const MappedView text = item.text.view();
      const bool is_attribute =
          item.quoting == Quoting::xml_attribute || item.quoting == Quoting::bare_attribute;
      item.field.place =
          add_quoted(text, is_attribute ? kReferences : kNoEscapes, item.quoting, *this);
      passage().fields.push_back(std::move(item.field));
      put(kBoundary, text.raw().end);
    }
  }
  open_ = open;
}

void PieceBuilder::report_misfit(std::size_t at) {
  misfit_places_.push_back(place(std::min(at, size() - 1)));
}

void PieceBuilder::finish(std::string_view raw, std::uint64_t first_line, Piece& piece) {
  if (size() != raw.size()) start_map();
  if (is_mapped_) piece_.raw_places.push_back(static_cast<std::uint32_t>(raw.size()));
  sort_fields(passage());
  std::ranges::sort(piece_.syntax, {}, &Range::begin);
  std::ranges::sort(misfit_places_);
  std::size_t counted = 0;
  for (const std::size_t misfit : misfit_places_) {
    first_line += count_lines(Range{std::exchange(counted, misfit), misfit}.in(raw));
    piece_.misfit_lines.push_back(first_line);
  }
  piece_.raw_body = {0, raw.size()};
  passage().body = {0, size()};
  // A copy takes just the memory it needs, and leaves ours for the next piece.
  piece = piece_;
  piece.raw = raw;
  piece_.clear();
  misfit_places_.clear();
  is_mapped_ = false;
}

}  // namespace hushpage::sources
