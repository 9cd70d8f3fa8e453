#pragma once

// Options by name, as every front end takes them. The rows are in option_table.cc.
//
//   const Options options = accept(kRedact, kCommandLine, given);  // Checks names and values.
//   const Settings settings = settings_of(kRedact, options);       // Fills the library's structs.

#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace hushpage::jobs {

/// Bits, so that an option can name several.
enum Job : unsigned {
  kNoJob = 0,
  kConvert = 1U << 0,
  kOcr = 1U << 1,
  kExtract = 1U << 2,
  kExtractText = 1U << 3,  ///< From a string, which has no format or fields.
  kScan = 1U << 4,
  kRedact = 1U << 5,
  kRestore = 1U << 6,
  kServe = 1U << 7,
  kPull = 1U << 8,
  kVerify = 1U << 9,
  kSession = 1U << 10,  ///< C and Python may pass these options to any job.
  kMask = 1U << 11,     ///< Redacting strings, with a mapping in place of a vault.
};

/// Those that work on documents.
inline const std::map<std::string, Job> kJobs = {
    {"convert", kConvert},          {"ocr", kOcr},   {"extract", kExtract},
    {"extract_text", kExtractText}, {"scan", kScan}, {"redact", kRedact},
    {"restore", kRestore},          {"mask", kMask},
};

/// Bits, as the jobs are.
enum FrontEnd : unsigned {
  kCommandLine = 1U << 0,
  kOneFile = 1U << 1,  ///< C and Python, with the result in memory.
  kFolders = 1U << 2,  ///< Python, with the results in a folder.
  kRequest = 1U << 3,  ///< A client of the server.
};
inline constexpr unsigned kEverywhere = kCommandLine | kOneFile | kFolders | kRequest;

inline const std::map<std::string, FrontEnd> kFrontEnds = {{"command_line", kCommandLine},
                                                           {"one_file", kOneFile},
                                                           {"folders", kFolders},
                                                           {"request", kRequest}};

enum class Kind {
  flag,
  integer,
  fraction,  ///< From 0 to 1.
  choice,
  text,
  pair,    ///< "KEY=VALUE", where one of the two may be left out.
  path,    ///< It can name a file, so a request never has it.
  json,    ///< The command line takes a file that holds it.
  secret,  ///< The same, as --NAME-file, since other users can see a command's arguments.
};

/// The values that an option takes.
struct Takes {
  Kind kind = Kind::flag;
  std::string placeholder;  ///< Such as "FILE".
  std::vector<std::string> choices;
  int least = 0, most = 0;
  bool repeats = false;
  bool has_commas = false;  ///< One value may list several.
  std::string default_value;
  std::string variable;  ///< Of the environment. The command line and Python read it.

  Takes repeated() const { return with(&Takes::repeats, true); }
  Takes list() const { return repeated().with(&Takes::has_commas, true); }
  Takes by_default(const std::string& value) const { return with(&Takes::default_value, value); }
  Takes or_from(const std::string& name) const { return with(&Takes::variable, name); }

  template <typename Value>
  Takes with(Value Takes::*member, const Value& value) const {
    Takes changed = *this;
    changed.*member = value;
    return changed;
  }
};

/// An option's checked values, of which there is at least one.
struct Given {
  const std::vector<std::string>& all;

  const std::string& text() const { return all.back(); }
  bool flag() const { return text() == "true"; }
  int integer() const;
  float fraction() const;
};

struct Engines;
struct Settings;

struct OptionSpec {
  /// The name, with "_" for the flag's "-", and then a short flag or other tools' spellings.
  std::vector<std::string> names;
  Takes takes;
  unsigned jobs = 0;
  unsigned front_ends = 0;
  const char* help = "";
  std::variant<void (*)(Engines&, Given), void (*)(Settings&, Given)> set;
  const char* group = "";  ///< Its heading in --help.

  const std::string& name() const { return names.front(); }
};

const std::vector<OptionSpec>& option_table();
/// In the table's order. Of several rows with one name, the first that applies counts.
std::vector<const OptionSpec*> options_of(unsigned job, unsigned front_end);
/// Such as "--max-tokens" or "-o", for one of `option.names`.
std::string flag_of(const OptionSpec& option, const std::string& name);

/// Values by name, as text.
class Options {
 public:
  using Map = std::map<std::string, std::vector<std::string>>;

  /// An empty value is none.
  void add(const std::string& name, std::string value);
  void set(const std::string& name, std::string value);
  /// Adds those of `others` that this lacks.
  void inherit(const Options& others) { values_.insert(others.begin(), others.end()); }

  bool has(const std::string& name) const { return values_.contains(name); }
  /// The last value.
  std::string text(const std::string& name, const std::string& otherwise = "") const;
  std::vector<std::string> all(const std::string& name) const;
  /// The same, and each may be a list with commas.
  std::vector<std::string> list(const std::string& name) const;

  Map::const_iterator begin() const { return values_.begin(); }
  Map::const_iterator end() const { return values_.end(); }

 private:
  Map values_;
};

/// `given` under each option's first name, with lists parted and choices in lower case. An unknown
/// name or a wrong value is a usage error.
Options accept(Job job, FrontEnd front_end, const Options& given);
/// One value, checked in the same way. `name` stands for the option in the error.
std::string checked_value(const Takes& takes, const std::string& name, const std::string& value);

/// What the environment's variables say.
Options from_environment(Job job);

/// Of accepted options. It passes over those of other jobs.
Settings settings_of(Job job, const Options& options);

}  // namespace hushpage::jobs
