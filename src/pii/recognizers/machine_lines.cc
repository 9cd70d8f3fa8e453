#include "pii/recognizers/recognizers.h"

namespace hushpage::pii {

void find_codes_of_machine_lines(const Search& search, Claims& claims) {
  constexpr std::size_t kShortestCode = 7;
  constexpr std::size_t kMostBytes = 1000;  // Of a dozen passports.
  const Tokens& tokens = search.tokens;
  const std::string_view text = tokens.text().lower();
  std::string lines;
  for (const Claim& claim : claims.all()) {
    if (claim.type == TypeId::passport && lines.size() < kMostBytes &&
        claim.place.in(text).find('<') != std::string_view::npos)
      lines.append(claim.place.in(text)).append(" ");
  }
  for (std::size_t i = 0; i < tokens.size() && !lines.empty(); ++i) {
    if (!tokens[i].is_alphanumeric() || tokens.continues_chunk(i)) continue;
    const Stretch code{i, tokens.chunk_end(i)};
    const std::string_view spelling = tokens.place(code).in(text);
    if (spelling.size() >= kShortestCode && tokens.count_digits(code) > 0 &&
        lines.find(spelling) != std::string::npos)
      claims.add(tokens.claim(code, TypeId::passport, Basis::pattern));
  }
}

}  // namespace hushpage::pii
