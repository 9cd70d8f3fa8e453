#include <algorithm>

#include "pii/recognizers/recognizers.h"

namespace hushpage::pii {
namespace {

template <std::size_t Size>
bool is_among(std::string_view word, const std::string_view (&words)[Size]) {
  return std::ranges::find(words, word) != std::end(words);
}

bool is_slash(const Token& token) { return token.is_one_of("/\\"); }

// Letters and digits, and the marks that join them.
std::size_t handle_end(const Tokens& tokens, std::size_t first) {
  constexpr std::size_t kMostTokens = 24;
  std::size_t end = first;
  while (end < first + kMostTokens && tokens[end].gap == Gap::none &&
         (tokens[end].is_alphanumeric() || tokens[end].is_one_of("._-")))
    ++end;
  return tokens.trimmed({first, end}).end;
}

// "C:\Users\hokafor", "/Users/hokafor" and "/home/hokafor", but no page of a site such as
// "example.org/home/news".
Stretch owner_of_folder(const Tokens& tokens, std::size_t slash) {
  static constexpr std::string_view kParents[] = {
      "Users", "USERS", "users", "home", "Benutzer", "Utilisateurs", "Usuarios", "Settings"};
  static constexpr std::string_view kNobodys[] = {"public",   "shared", "default", "all",  "user",
                                                  "username", "runner", "root",    "index"};
  const std::string_view parent = tokens.cased(slash - 1);
  if (!is_among(parent, kParents)) return {};
  const bool is_old_windows = parent == "Settings" && tokens.lower(slash - 3) == "documents";
  if (parent == "Settings" ? !is_old_windows : !is_slash(tokens[slash - 2])) return {};
  const bool is_at_root =
      tokens[slash - 2].gap != Gap::none || tokens[slash - 3].kind >= Kind::mark;
  const bool is_on_drive = tokens[slash - 3].mark == ':' || tokens[slash].mark == '\\';
  if (!is_on_drive && (parent == "users" || (parent == "home" && !is_at_root))) return {};
  std::size_t first = slash + 1;
  if (is_slash(tokens[first])) ++first;  // Doubled, as in source code.
  Stretch owner{first, handle_end(tokens, first)};
  // Windows allows a space: "C:\Users\Helen Okafor\".
  if (tokens[owner.end].is_word() && tokens[owner.end].gap == Gap::space &&
      tokens[owner.end + 1].mark == '\\')
    ++owner.end;
  if (!tokens[first].is_word() ||
      (owner.end == first + 1 && is_among(tokens.lower(first), kNobodys)))
    return {};
  return owner;
}

// "facebook.com/oren.quill", "linkedin.com/in/oren-quill".
Stretch owner_of_profile(const Tokens& tokens, std::size_t slash) {
  static constexpr std::string_view kSites[] = {
      "facebook.com", "fb.com", "instagram.com", "twitter.com", "x.com",      "tiktok.com",
      "threads.net",  "t.me",   "linkedin.com",  "xing.com",    "reddit.com", "snapchat.com",
      "bsky.app",     "vk.com", "paypal.me",     "venmo.com",   "github.com", "gitlab.com"};
  static constexpr std::string_view kWaysToProfiles[] = {"in",     "u",   "user", "profile",
                                                         "people", "add", "pub"};
  if (tokens[slash - 2].mark != '.' || !tokens[slash - 3].is_word()) return {};
  const std::string_view site = tokens.place({slash - 3, slash}).in(tokens.text().lower());
  if (!is_among(site, kSites)) return {};
  std::size_t first = slash + 1;
  if (is_among(tokens.lower(first), kWaysToProfiles) && tokens[first + 1].mark == '/') first += 2;
  if (tokens[first].mark == '@') ++first;
  const Stretch owner{first, handle_end(tokens, first)};
  // With more after it, it is the address of a project.
  const bool is_project = site.starts_with("git") && tokens[owner.end].mark == '/' &&
                          tokens[owner.end + 1].gap == Gap::none;
  return is_project ? Stretch() : owner;
}

// A post may start with the people whom it answers. Corpora of posts set each mark off by spaces.
Stretch addressee(const Tokens& tokens, std::size_t at) {
  constexpr std::size_t kFewestWords = 3;
  constexpr std::size_t kMostTokens = 24;
  const bool is_forwarded = tokens.lower(at - 1) == "rt";
  const Token& first = tokens[at + 1];
  if (!(tokens[at].starts_line() || is_forwarded) || !first.is_word() || !first.is_close() ||
      first.size() < 3 || first.is(kFunction) || first.label != TypeId::none)
    return {};
  Stretch name{at + 1, tokens.chunk_end(at + 1)};
  while (tokens[name.end].mark == '_' && tokens[name.end + 1].is_alphanumeric() &&
         name.end < at + kMostTokens)
    name.end = tokens.chunk_end(name.end + 1);
  std::size_t words = 0;
  for (std::size_t i = name.end; i < at + kMostTokens && tokens[i].is_close(); ++i) {
    if (tokens[i].is_one_of("{=") || (tokens[i].is_one_of("(;") && tokens[i].gap == Gap::none))
      return {};
    words += tokens[i].is_word() ? 1 : 0;
  }
  return is_forwarded || words >= kFewestWords ? name : Stretch();
}

// Source code has "@" too, but after marks or at the start of a line.
Stretch mention(const Tokens& tokens, std::size_t at) {
  const Token& before = tokens[at - 1];
  const Stretch name{at + 1, handle_end(tokens, at + 1)};
  if (tokens[at].gap == Gap::none || name.empty() || !tokens[name.first].is_word() ||
      tokens.place(name).size() < 3 || tokens[name.end].is_one_of("(/=@") ||
      tokens[name.first].label != TypeId::none)
    return {};
  const bool is_in_sentence =
      tokens[at].is_close() && ((before.is_word() && before.letters != Letters::upper) ||
                                before.is_one_of(":!?.") || tokens.lower(at - 1) == "rt");
  const bool has_marks = name.end > name.first + 1 && tokens[name.first + 1].mark != '.';
  return is_in_sentence || (has_marks && tokens[name.end].is_word() && tokens[name.end].is_close())
             ? name
             : Stretch();
}

}  // namespace

void find_handles(const Search& search, Claims& claims) {
  const Tokens& tokens = search.tokens;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto add = [&](Stretch name, Basis basis) {
      if (!name.empty()) claims.add(tokens.claim(name, TypeId::username, basis));
    };
    if (tokens[i].mark == '@') {
      add(mention(tokens, i), Basis::guess);
      add(addressee(tokens, i), Basis::guess);
    }
    if (tokens[i].mark == '~' && tokens[i + 1].is_lower() &&
        tokens[handle_end(tokens, i + 1)].mark == '/')
      add({i + 1, handle_end(tokens, i + 1)}, Basis::pattern);  // "~hokafor/"
    if (!is_slash(tokens[i]) || !tokens[i - 1].is_word()) continue;
    add(owner_of_folder(tokens, i), Basis::pattern);
    add(owner_of_profile(tokens, i), Basis::pattern);
  }
}

}  // namespace hushpage::pii
