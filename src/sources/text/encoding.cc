#include "sources/text/encoding.h"

#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "text/code_points.h"

namespace hushpage::sources {
namespace {

constexpr std::size_t kChunk = std::size_t{1} << 16;

void decode_stray_bytes(const void* /*context*/, UConverterToUnicodeArgs* arguments,
                        const char* bytes, std::int32_t count, UConverterCallbackReason reason,
                        UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  icu::UnicodeString characters;
  for (const unsigned char byte : std::string_view(bytes, count))
    characters.append(static_cast<UChar32>(kStrayBytes + byte));
  ucnv_cbToUWriteUChars(arguments, characters.getBuffer(), characters.length(), 0, status);
}

std::string encode_stray_bytes(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size();) {
    const auto [value, end] = code_point_at(text, at);
    if (value >= kStrayBytes + 0x80 && value <= kStrayBytes + 0xFF) {
      bytes += static_cast<char>(value - kStrayBytes);
    } else {
      bytes += Range{at, end}.in(text);
    }
    at = end;
  }
  return bytes;
}

icu::LocalUConverterPointer open_converter(const std::string& name) {
  const bool has_strays = name == kMostlyUtf8;
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(has_strays ? kUtf8 : name.c_str(), &status));
  if (U_FAILURE(status) != 0) fail(ErrorCode::usage, "ICU knows no encoding \"", name, "\"");
  ucnv_setToUCallBack(converter.getAlias(),
                      has_strays ? decode_stray_bytes : UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr,
                      nullptr, &status);
  ucnv_setFromUCallBack(converter.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
  return converter;
}

// Gives the file in chunks that cut no character of UTF-8, until `use` returns false.
template <typename Use>
void for_each_chunk(const Input& source, const Use& use) {
  for (std::uint64_t offset = 0; offset < source.size;) {
    const std::string bytes = source.read(offset, kChunk + 3);
    std::size_t size = std::min(bytes.size(), kChunk);
    while (size < bytes.size() && is_continuation_byte(bytes[size])) ++size;
    if (size == 0 || !use(std::string_view(bytes).substr(0, size))) return;
    offset += size;
  }
}

bool has_nul(std::string_view bytes) { return bytes.find('\0') != std::string_view::npos; }

// The first chunk that is not UTF-8 text; empty if there is none. ICU's detector sees only a
// sample, and calls a sample of ASCII Latin-1 whatever follows it.
std::string first_foreign_chunk(const Input& source) {
  std::string foreign;
  for_each_chunk(source, [&](std::string_view chunk) {
    if (!simdjson::validate_utf8(chunk) || has_nul(chunk)) foreign = chunk;
    return foreign.empty();
  });
  return foreign;
}

// One fault, or no more than it has sound characters beyond ASCII. ICU's detector would give up on
// UTF-8 there.
bool is_mostly_utf8(const Input& source) {
  std::uint64_t characters = 0;
  std::uint64_t faults = 0;
  bool is_binary = false;
  for_each_chunk(source, [&](std::string_view chunk) {
    for (std::size_t at = 0; at < chunk.size();) {
      const auto [value, end] = code_point_at(chunk, at);
      const bool is_fault = value == 0xFFFD && Range{at, end}.in(chunk) != "\uFFFD";
      if (value >= 0x80) ++(is_fault ? faults : characters);
      at = end;
    }
    is_binary = has_nul(chunk);
    return !is_binary;
  });
  return !is_binary && faults <= std::max<std::uint64_t>(characters, 1);
}

}  // namespace

void check_encoding(const std::string& name) {
  if (!name.empty()) open_converter(name);
}

std::string choose_encoding(const Input& source, const std::string& wanted) {
  if (wanted == kMostlyUtf8) return wanted;
  UErrorCode status = U_ZERO_ERROR;
  if (!wanted.empty()) {
    std::string name = ucnv_getName(open_converter(wanted).getAlias(), &status);
    if (name != "UTF-16" && name != "UTF-32") return name;
    // Those two converters would swallow the mark that says which byte order to write back.
    const std::string start = source.read(0, 1);
    return name + (start.starts_with("\xFE") || start.starts_with('\0') ? "BE" : "LE");
  }
  const std::string sample = first_foreign_chunk(source);
  if (sample.empty()) return kUtf8;
  if (is_mostly_utf8(source)) return kMostlyUtf8;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<std::int32_t>(sample.size()),
                 &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  // Nearly any bytes are characters of UTF-16, so a binary file would pass for text, and be copied.
  const bool is_wide =
      match != nullptr && std::string_view(ucsdet_getName(match, &status)).starts_with("UTF-");
  if (match == nullptr ||
      (is_wide && has_nul(sample) && ucsdet_getConfidence(match, &status) < 100))
    fail(ErrorCode::input, "its encoding is unclear. If it is text, name that with --encoding");
  return ucsdet_getName(match, &status);
}

struct Transcoder::State {
  std::string from_name, to_name;
  icu::LocalUConverterPointer from, to;
  std::array<UChar, 4096> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
  std::uint64_t consumed = 0;
};

Transcoder::Transcoder(const std::string& from, const std::string& to)
    : state_(new State{from, to, open_converter(from), open_converter(to)}) {}

std::string Transcoder::convert(std::string_view part, bool is_last) {
  State& state = *state_;
  const std::size_t most_growth = state.from_name == kUtf8 && state.to_name == kUtf8 ? 1 : 4;
  std::string result(most_growth * part.size() + 64, '\0');
  char* written = result.data();
  const char* const start = part.empty() ? "" : part.data();
  const char* read = start;
  UErrorCode status = U_ZERO_ERROR;
  ucnv_convertEx(state.to.getAlias(), state.from.getAlias(), &written,
                 result.data() + result.size(), &read, start + part.size(), state.pivot.data(),
                 &state.pivot_read, &state.pivot_written, state.pivot.data() + state.pivot.size(),
                 0, is_last ? 1 : 0, &status);
  state.consumed += read - start;
  if (U_FAILURE(status) != 0 && state.from_name == kUtf8 && state.to_name != kUtf8) {
    fail(ErrorCode::input, "a character cannot be written in its encoding, ", state.to_name,
         ". Save it as UTF-8");
  }
  if (U_FAILURE(status) != 0) {
    fail(ErrorCode::input, "it is not ", state.from_name, " text near byte ", state.consumed,
         ". If it is text, name its encoding with --encoding");
  }
  result.resize(written - result.data());
  return state.to_name == kMostlyUtf8 ? encode_stray_bytes(result) : result;
}

Decoder::Decoder(Input source, const std::string& encoding)
    : source_(std::move(source)),
      encoding_(encoding),
      forth_(encoding, kUtf8),
      back_(kUtf8, encoding) {}

bool Decoder::append_to(std::string& text) {
  if (has_ended_) return false;
  // A file that grows meanwhile is read as far as it reached when it was opened.
  const std::string bytes =
      source_.read(offset_, std::min<std::uint64_t>(kChunk, source_.size - offset_));
  offset_ += bytes.size();
  has_ended_ = bytes.size() < kChunk;
  const std::string decoded = forth_.convert(bytes, has_ended_);
  if (!source_.is_string && decoded.find('\0') != std::string::npos) {
    fail(ErrorCode::input,
         "it is not a text file, since it holds a NUL character, nor of another format that is "
         "read");
  }
  if (encoding_ != kUtf8) {
    const std::string again = back_.convert(decoded, has_ended_);
    unmatched_ += bytes;
    if (!unmatched_.starts_with(again) || (has_ended_ && unmatched_ != again)) {
      fail(ErrorCode::input, "read as ", encoding_,
           ", its bytes would not be written back unchanged. ",
           "Name its encoding with --encoding, or save it as UTF-8");
    }
    unmatched_.erase(0, again.size());
  }
  text += decoded;
  return true;
}

}  // namespace hushpage::sources
