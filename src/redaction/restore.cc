#include "redaction/restore.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/digest.h"
#include "base/observe.h"
#include "pii/placeholder.h"
#include "sources/text/rewriter.h"
#include "text/unicode.h"

namespace hushpage::redaction {
namespace {

using Write = std::function<void(std::string_view)>;

// How many names at their ends two paths share, since results may have been moved.
std::ptrdiff_t shared_end(const std::filesystem::path& one, const std::filesystem::path& other) {
  const std::vector<std::filesystem::path> a(one.begin(), one.end());
  const std::vector<std::filesystem::path> b(other.begin(), other.end());
  return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
}

// Null if those that fit the path best differ.
const Ledger::Original* original_at(const std::filesystem::path& path,
                                    const std::vector<Ledger::Original>& originals) {
  const Ledger::Original* chosen = nullptr;
  std::ptrdiff_t best = -1;
  for (const Ledger::Original& original : originals) {
    const std::ptrdiff_t shared = shared_end(path, original.result_path);
    if (shared > best) {
      chosen = &original;
      best = shared;
    } else if (shared == best && chosen != nullptr && chosen->reversals != original.reversals) {
      chosen = nullptr;
    }
  }
  return chosen;
}

void reverse(const sources::TextFile& file, const std::vector<Ledger::Reversal>& reversals,
             const Write& write) {
  sources::Decoder decoder = file.decoder();
  auto next = reversals.begin();
  std::size_t at = 0;
  std::size_t start = 0;  // Of `text`, in the file.
  for (std::string text; decoder.append_to(text); start += std::exchange(text, {}).size()) {
    std::string output;
    for (; next != reversals.end() && next->place.begin < start + text.size();
         at = (next++)->place.end) {
      output.append(Range{at - start, next->place.begin - start}.in(text)).append(next->old_text);
    }
    if (at < start + text.size()) output.append(text, at - start);
    at = std::max(at, start + text.size());
    write(output);
  }
}

}  // namespace

// A writer that quotes a placeholder may drop its brackets, or escape it for Markdown.
std::vector<sources::Edit> find_placeholders(const Passage& passage, const Ledger& ledger,
                                             Restoration& count) {
  const std::string_view text = passage.text;
  const auto is_part = [](char c) { return is_ascii_letter(c) || is_ascii_digit(c) || c == '_'; };
  std::vector<sources::Edit> edits;
  for (Range word; word.begin < text.size(); word.begin = word.end + 1) {
    for (word.end = word.begin;
         word.end < text.size() && (is_part(text[word.end]) || text.substr(word.end, 2) == "\\_");)
      ++word.end;
    if (word.size() < 3 || !is_ascii_upper(text[word.begin])) continue;
    Range place = word;
    const std::string_view after = text.substr(word.end);
    if (text.substr(0, word.begin).ends_with('[') &&
        (after.starts_with(']') || after.starts_with("\\]"))) {
      place = {word.begin - (text.substr(0, word.begin).ends_with("\\[") ? 2 : 1),
               word.end + after.find(']') + 1};
    }
    if (place.begin < passage.body.begin || place.begin >= passage.body.end) continue;
    const auto entry = ledger.entries.find(replace_all(word.in(text), "\\", ""));
    if (entry != ledger.entries.end()) {
      edits.push_back({place, entry->second.original});
      ++count.restored;
    } else if (place != word && pii::placeholder_at(text, word.begin - 1).end != 0) {
      ++count.unknown;
    }
  }
  return edits;
}

std::string sha256_of_text(sources::Decoder decoder) {
  Digest digest;
  for (std::string text; decoder.append_to(text); text.clear()) digest.add(text);
  return digest.finish();
}

std::string stored_encoding(const sources::Input& input, const Ledger& ledger) {
  std::set<std::string> encodings;
  for (const auto& [hash, originals] : ledger.files) {
    for (const Ledger::Original& original : originals) encodings.insert(original.encoding);
  }
  // A result that was UTF-8 is found to be that again.
  encodings.erase(sources::kUtf8);
  encodings.erase("");
  for (const std::string& encoding : encodings) {
    std::string hash;
    try {
      hash = sha256_of_text({input, encoding});
    } catch (const Error& error) {
      if (error.code() != ErrorCode::input) throw;
    }
    const auto known = ledger.files.find(hash);
    if (known != ledger.files.end() &&
        std::ranges::count(known->second, encoding, &Ledger::Original::encoding) > 0)
      return encoding;
  }
  return "";
}

Restoration restore(const sources::TextFile& file, const std::filesystem::path& path,
                    const Ledger& ledger, const Observer& observer, const Write& write) {
  sources::Transcoder encoder = file.encoder();
  const Write encode = [&](std::string_view text) {
    stop_if_cancelled(observer);
    write(encoder.convert(text, false));
  };
  Restoration count;
  const auto known = ledger.files.find(sha256_of_text(file.decoder()));
  const Ledger::Original* original =
      known == ledger.files.end() ? nullptr : original_at(valid_utf8(path.native()), known->second);
  count.is_ambiguous = known != ledger.files.end() && original == nullptr;
  if (original != nullptr) {
    reverse(file, original->reversals, encode);
    count.restored = original->reversals.size();
  } else {
    sources::Rewriter rewriter;
    const auto reader = file.pieces();
    for (sources::Piece piece; reader->read(piece);) {
      encode(rewriter.rewrite(piece, find_placeholders(piece.passage, ledger, count)));
    }
  }
  write(encoder.convert("", true));
  return count;
}

}  // namespace hushpage::redaction
