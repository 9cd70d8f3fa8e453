#include "redaction/restore.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/digest.h"
#include "base/observe.h"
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

std::vector<sources::Edit> find_replaced(const Passage& passage, const Originals& originals,
                                         Restoration& count) {
  Originals::Found found = originals.find(passage.text, 0, {});
  const auto is_in_body = [&](std::size_t start) {
    return start >= passage.body.begin && start < passage.body.end;
  };
  std::erase_if(found.edits,
                [&](const sources::Edit& one) { return !is_in_body(one.place.begin); });
  count.restored += found.edits.size();
  for (auto& [start, name] : found.unknown) {
    if (is_in_body(start)) count.unknown.insert(std::move(name));
  }
  return std::move(found.edits);
}

std::string sha256_of_text(sources::Decoder decoder, TextStarts* starts) {
  Digest digest;
  for (std::string text; decoder.append_to(text); text.clear()) {
    digest.add(text);
    if (starts != nullptr) starts->add(text);
  }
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
                    const Originals& originals, const Observer& observer, const Write& write) {
  const Ledger& ledger = originals.ledger;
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
      encode(rewriter.rewrite(piece, find_replaced(piece.passage, originals, count)));
    }
  }
  write(encoder.convert("", true));
  return count;
}

}  // namespace hushpage::redaction
