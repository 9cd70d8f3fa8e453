#include "jobs/text_search.h"

#include <cstring>

#include "base/observe.h"
#include "jobs/read_ahead.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

// Precedes a piece's hits.
struct Note {
  std::size_t fingerprint, hits;
};

std::size_t fingerprint_of(const sources::Piece& piece) {
  return std::hash<std::string>()(piece.raw);
}

[[noreturn]] void refuse_change() { fail(ErrorCode::input, "it changed while it was being read"); }

}  // namespace

TextSearch::Notes TextSearch::search(const sources::TextFile& file, const OnPiece& on_piece) {
  const std::size_t start = notes_.size();
  for_each_piece(file, finder_, is_threaded_, &observer_, [&](const ReadPiece& read) {
    announce(observer_, {Stage::scan, read.bytes_read, file.source.size});
    if (on_piece) on_piece(read.piece);
    const std::vector<pii::Claim> hits =
        finder_.search(read.piece.passage, *read.tokens, read.detections, memory_);
    const Note note{fingerprint_of(read.piece), hits.size()};
    notes_.append({reinterpret_cast<const char*>(&note), sizeof note});
    notes_.append({reinterpret_cast<const char*>(hits.data()), hits.size() * sizeof(pii::Claim)});
  });
  return {start, notes_.size()};
}

void TextSearch::settle(const sources::TextFile& file, Notes notes,
                        const OnFindings& on_findings) const {
  constexpr std::size_t kReadBytes = std::size_t{1} << 16;
  std::string held;
  std::size_t held_start = notes.begin;
  const auto take = [&](void* destination, std::size_t size) {
    if (size > notes.size()) refuse_change();
    if (notes.begin + size > held_start + held.size())
      held = notes_.read(held_start = notes.begin, std::max(size, kReadBytes));
    if (size > 0) std::memcpy(destination, &held[notes.begin - held_start], size);
    notes.begin += size;
  };
  for_each_piece(file, finder_, is_threaded_, nullptr, [&](const ReadPiece& read) {
    stop_if_cancelled(observer_);
    Note note{};
    take(&note, sizeof note);
    if (note.fingerprint != fingerprint_of(read.piece)) refuse_change();
    std::vector<pii::Claim> hits(note.hits);
    take(hits.data(), hits.size() * sizeof(pii::Claim));
    on_findings(read.piece,
                finder_.decide(read.piece.passage, *read.tokens, std::move(hits), memory_));
  });
  if (notes.size() != 0) refuse_change();
}

void TextSearch::judge_records(const sources::TextFile& file, const OnFindings& on_findings) const {
  std::vector<std::pair<ReadPiece, std::vector<pii::Claim>>>
      earlier;  // Of a record of several pieces.
  pii::Memory memory;
  const auto report = [&](const ReadPiece& read, std::vector<pii::Claim> hits) {
    on_findings(read.piece,
                finder_.decide(read.piece.passage, *read.tokens, std::move(hits), memory));
  };
  for_each_piece(file, finder_, is_threaded_, &observer_, [&](const ReadPiece& read) {
    announce(observer_, {Stage::scan, read.bytes_read, file.source.size});
    std::vector<pii::Claim> hits =
        finder_.search(read.piece.passage, *read.tokens, read.detections, memory);
    if (!read.piece.ends_record) {
      if (file.fields.empty() || !read.piece.values.empty())
        earlier.emplace_back(read, std::move(hits));
      return;
    }
    for (auto& [part, part_hits] : std::exchange(earlier, {})) report(part, std::move(part_hits));
    report(read, std::move(hits));
    memory = {};
  });
}

std::vector<Finding> FileOffsets::place(const sources::Piece& piece,
                                        const std::vector<pii::Finding>& findings) {
  CodePointOffsets offsets(piece.raw);
  std::size_t origin = piece.raw_body.begin;
  if (std::exchange(skips_mark_, false))
    origin = piece.raw.size() - without_byte_order_mark(piece.raw).size();
  if (piece.record_start) {
    origin = *piece.record_start;
    body_start_ = covered_ = 0;
  }
  const std::size_t skipped = offsets(origin);
  const auto offset_of = [&](std::size_t byte) {
    return body_start_ + offsets(std::max(byte, origin)) - skipped;
  };
  std::vector<Finding> placed;
  for (const pii::Finding& finding : findings) {
    const Range raw = piece.to_raw(finding.claim.place);
    const std::size_t start = std::max(offset_of(raw.begin), covered_);
    const std::size_t end = offset_of(raw.end);
    if (end <= start) continue;  // The piece before has reported it.
    placed.push_back(
        {policy_[finding.claim.type].type, start, covered_ = end, finding.claim.score});
  }
  body_start_ = offset_of(piece.raw_body.end);
  return placed;
}

}  // namespace hushpage
