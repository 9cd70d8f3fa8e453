#include "redaction/stream_restorer.h"

#include <algorithm>

namespace hushpage::redaction {
namespace {

constexpr std::size_t kLongestCharacter = 4;

std::string_view without_cut_character(std::string_view text) {
  for (std::size_t back = 1; back < kLongestCharacter && back <= text.size(); ++back) {
    const auto byte = static_cast<unsigned char>(text[text.size() - back]);
    if (is_continuation_byte(static_cast<char>(byte))) continue;
    const auto length = static_cast<std::size_t>(std::countl_one(byte));
    return length > back ? text.substr(0, text.size() - back) : text;
  }
  return text;
}

auto reversals_from(const Ledger::Original& result, std::size_t place) {
  return std::ranges::lower_bound(result.reversals, place, {},
                                  [](const Ledger::Reversal& one) { return one.place.begin; });
}

}  // namespace

void StreamRestorer::use(const Originals& originals) {
  originals_ = &originals;
  like_results_.clear();
  if (released_ > 0) return;
  for (const auto& [hash, results] : originals.ledger.files) {
    for (const Ledger::Original& result : results) like_results_.push_back(&result);
  }
}

// No placeholder can end before this is settled.
void StreamRestorer::note_opening(std::string_view part) {
  for (std::size_t i = 0; i < part.size() && opening_ <= Opening::brackets; ++i) {
    if (part[i] == '{' || part[i] == '[') {
      opening_ = Opening::brackets;
    } else if (std::string_view(" \t\r\n").find(part[i]) == std::string_view::npos) {
      opening_ = opening_ == Opening::brackets && part[i] == '"' ? Opening::json : Opening::prose;
    }
  }
}

void StreamRestorer::drop_unlike_results() {
  std::erase_if(like_results_, [&](const Ledger::Original* result) {
    return !starts_.may_grow_into(result->starts);
  });
}

void StreamRestorer::find_edits(bool is_whole) {
  Originals::Found found =
      originals_->find(is_whole ? std::string_view(held_) : without_cut_character(held_),
                       searched_ - held_start_, {is_whole, opening_ == Opening::json});
  for (auto& [place, text] : found.edits)
    edits_.push_back({{held_start_ + place.begin, held_start_ + place.end}, std::move(text)});
  for (auto& [start, name] : found.unknown) done_.unknown.insert(std::move(name));
  searched_ = held_start_ + found.end;
}

std::size_t StreamRestorer::first_difference(const Ledger::Original& result) const {
  const auto [reversal, edit] =
      std::mismatch(reversals_from(result, released_), result.reversals.end(), edits_.begin(),
                    edits_.end(), [](const Ledger::Reversal& exact, const sources::Edit& fullest) {
                      return exact.place == fullest.place && exact.old_text == fullest.text;
                    });
  return std::min(reversal == result.reversals.end() ? searched_ : reversal->place.begin,
                  edit == edits_.end() ? searched_ : edit->place.begin);
}

std::string StreamRestorer::release(std::size_t end) {
  std::string text;
  const auto copy_up_to = [&](std::size_t place) {
    text.append(held_, released_ - held_start_, place - released_);
    released_ = place;
  };
  for (; !edits_.empty() && edits_.front().place.end <= end; edits_.pop_front()) {
    copy_up_to(edits_.front().place.begin);
    text += edits_.front().text;
    released_ = edits_.front().place.end;
    ++done_.restored;
  }
  copy_up_to(end);
  const std::size_t spent = released_ - std::min(released_, kLongestCharacter);
  held_.erase(0, spent - held_start_);
  held_start_ = spent;
  return text;
}

std::string StreamRestorer::add(std::string_view part) {
  held_ += part;
  digest_.add(part);
  starts_.add(part);
  note_opening(part);
  drop_unlike_results();
  find_edits(false);
  std::size_t end = searched_;
  for (const Ledger::Original* result : like_results_)
    end = std::min(end, first_difference(*result));
  return release(end);
}

std::string StreamRestorer::finish() {
  find_edits(true);
  const auto& files = originals_->ledger.files;
  const auto known = files.find(digest_.finish());
  const Ledger::Original* result = known == files.end() ? nullptr : original_at("", known->second);
  done_.is_ambiguous = known != files.end() && result == nullptr;
  if (result != nullptr && std::ranges::count(like_results_, result) > 0) {
    edits_.clear();
    done_.unknown.clear();
    for (auto exact = reversals_from(*result, released_); exact != result->reversals.end(); ++exact)
      edits_.push_back({exact->place, exact->old_text});
  }
  return release(searched_);
}

}  // namespace hushpage::redaction
