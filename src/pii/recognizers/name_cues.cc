// Names that the words around them, or their own form, give away.

#include "pii/recognizers/names.h"
#include "pii/recognizers/recognizers.h"

namespace hushpage::pii {
namespace {

// "Dr" can be a drive, "MS" a disease and "miss" a verb, so a title must be written as one.
Stretch name_after_title(const Tokens& tokens, std::size_t title) {
  const Token& token = tokens[title];
  const bool has_period = tokens[title + 1].mark == '.';
  if (token.letters == Letters::upper && !has_period) {
    // "MR J WHITE", as banks write it.
    const Stretch name{title + 1, capitalised_name_end(tokens, title + 1)};
    return name.end > title + 2 && tokens[title + 1].letters == Letters::upper &&
                   tokens[title + 1].is_close() && !token.is(kStreetMaybe) && token.size() <= 4
               ? name
               : Stretch();
  }
  if (!token.is_caseless() && !has_period && token.letters != Letters::capital) return {};
  if (token.size() == 1 && (!has_period || token.is_lower() || is_name_word(tokens, title - 1)))
    return {};
  if (token.is(kStreetMaybe) && is_name_word(tokens, title - 1) &&
      !tokens.starts_sentence(title - 1))
    return {};
  const std::size_t first = after_titles(tokens, title + (has_period ? 2 : 1));
  // "Sex: M." ends its line.
  if (token.size() == 1 && tokens[first].starts_line() && tokens[title - 1].mark == ':') return {};
  if (tokens[first].gap > Gap::line || (has_period && token.size() > 4)) return {};
  if (tokens[first].is_caseless() ||
      (token.is_lower() && tokens[first].is_lower() && !tokens[title - 1].is_number())) {
    return {first, uncased_name_end(tokens, first, 2)};
  }
  return {first, capitalised_name_end(tokens, first)};
}

// "Dear Nuria," and "Regards,\nNuria Velt".
Stretch name_after_courtesy(const Tokens& tokens, std::size_t courtesy_end, bool is_closing) {
  const std::size_t first = courtesy_end + (tokens[courtesy_end].mark == ',' ? 1 : 0);
  if (is_closing ? first == courtesy_end && !tokens[first].starts_line()
                 : !tokens[first].is_close())
    return {};
  const std::size_t end = tokens[first].is_caseless() ? uncased_name_end(tokens, first, 3)
                                                      : capitalised_name_end(tokens, first);
  return tokens[end].ends_phrase() && tokens[end].mark != ':' ? Stretch{first, end} : Stretch();
}

// "J P WHITE". With one initial it could be a plan or a vitamin, and without spaces a country.
Stretch name_after_initials(const Tokens& tokens, std::size_t first) {
  const std::size_t second = name_word_end(tokens, first);
  const std::size_t surname = name_word_end(tokens, second);
  if (!is_initial(tokens, first) || !is_initial(tokens, second) || tokens[first].gap == Gap::none ||
      tokens[second].gap != Gap::space || tokens[surname].gap != Gap::space ||
      tokens[surname].size() < 3 || !is_name_word(tokens, surname) || tokens[first - 1].is_number())
    return {};
  return {first, name_word_end(tokens, surname)};
}

Stretch name_by_own_form(const Tokens& tokens, std::size_t first) {
  if (is_initial(tokens, first)) return name_after_initials(tokens, first);
  if (!is_name_word(tokens, first) ||
      (is_name_word(tokens, first - 1) && !tokens.starts_sentence(first - 1)))
    return {};
  const std::size_t end = capitalised_name_end(tokens, first);
  // "ADEYEMI, Bethany", as a line or a cell of its own.
  const auto is_edge = [&](std::size_t i) {
    return !tokens[i].is_close() || tokens[i].is_boundary() || tokens[i - 1].is_boundary();
  };
  if (tokens[first].letters == Letters::upper && tokens[first].size() > 3 && is_edge(first) &&
      tokens[end].mark == ',' && tokens[end + 1].letters == Letters::capital &&
      tokens.phrase_end(end + 1, kCountry | kMonth) == 0) {
    const std::size_t given_end = capitalised_name_end(tokens, end + 1);
    if (given_end != 0 && is_edge(given_end)) return {first, given_end};
  }
  const bool has_middle_initial = is_initial(tokens, first + 1) &&
                                  end > name_word_end(tokens, first + 1) &&
                                  tokens[first].letters == Letters::capital &&
                                  (tokens[first + 2].mark == '.' || tokens[end].ends_phrase());
  return has_middle_initial ? Stretch{first, end} : Stretch();
}

// "/s/", on a court's papers.
bool is_signature_mark(const Tokens& tokens, std::size_t i) {
  return tokens[i - 1].mark == '/' && tokens[i - 1].gap != Gap::none && tokens[i + 1].mark == '/' &&
         tokens.lower(i) == "s";
}

// "AIRFARE FOR S VELT": in a line of capitals, a model sees no names.
Stretch name_in_capitals(const Tokens& tokens, std::size_t first) {
  const Token& before = tokens[first - 1];
  const std::size_t surname = name_word_end(tokens, first);
  const bool is_name = is_initial(tokens, first) && !tokens[first].is(kFunction) &&
                       before.is(kFunction) && !before.is(kDeterminer) &&
                       before.letters == Letters::upper && tokens[surname].gap == Gap::space &&
                       tokens[surname].letters == Letters::upper && tokens[surname].size() >= 3 &&
                       is_name_word(tokens, surname) && !tokens[surname + 1].is(kStreetAfter);
  return is_name ? Stretch{first, name_word_end(tokens, surname)} : Stretch();
}

bool is_before_email(const Tokens& tokens, std::size_t end) {
  const std::size_t bracket = tokens[end].mark == '"' ? end + 1 : end;
  if (tokens[bracket].mark != '<') return false;
  const std::string_view rest = tokens.text().cased().substr(tokens[bracket].begin, 80);
  return rest.substr(0, rest.find_first_of("> \n")).find('@') != std::string_view::npos;
}

// Basis::label where a word announces the name, and Basis::guess where only its form does.
std::pair<Stretch, Basis> name_at(const Tokens& tokens, std::size_t i) {
  if (tokens[i].is(kTitle)) {
    if (const Stretch name = name_after_title(tokens, i); !name.empty() || tokens[i].size() > 1)
      return {name, Basis::label};
  }
  if (const std::size_t end = tokens.phrase_end(i, kGreeting | kClosing))
    return {name_after_courtesy(tokens, end, tokens.phrase_end(i, kClosing) == end), Basis::label};
  if (is_signature_mark(tokens, i))
    return {{i + 2, capitalised_name_end(tokens, i + 2)}, Basis::label};
  if (tokens[i].is(kRelative) && tokens[i - 1].is(kFunction) && tokens[i].is_close() &&
      tokens[i + 1].is_close())
    return {{i + 1, capitalised_name_end(tokens, i + 1)}, Basis::label};
  if (!tokens[i].is_capitalised()) return {};
  if (tokens[i + 1].mark == '-' && tokens[i + 3].mark == '-') {  // "O-K-A-F-O-R"
    if (const std::size_t end = spelt_name_end(tokens, i)) return {{i, end}, Basis::guess};
  }
  if (const Stretch name{i, name_end(tokens, i, tokens[i + 1].mark == ',')};
      !name.empty() && is_before_email(tokens, name.end))
    return {name, Basis::label};
  const Stretch name = name_by_own_form(tokens, i);
  return {name.empty() ? name_in_capitals(tokens, i) : name, Basis::guess};
}

}  // namespace

void find_names(const Search& search, Claims& claims) {
  const Tokens& tokens = search.tokens;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is_word() || (tokens[i].classes == 0 && tokens[i].phrase_classes == 0 &&
                                 tokens[i].size() > 1 && !tokens[i].is_capitalised()))
      continue;
    const auto [name, basis] = name_at(tokens, i);
    if (name.empty() || is_company(tokens, name.end)) continue;
    claims.add(tokens.claim(name, TypeId::person, basis));
    i = name.end - 1;
  }
}

}  // namespace hushpage::pii
