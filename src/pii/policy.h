#pragma once

// What goes, and what takes its place. docs/redaction.md describes the file.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pii/kept_people.h"
#include "pii/phrase_set.h"
#include "pii/recognizers/patterns.h"

namespace hushpage {
class Setting;
}

namespace hushpage::pii {

enum class Operator { placeholder, mask, remove, hash, keep, surrogate, shift };

struct Treatment {
  std::string type;
  Operator action = Operator::placeholder;
  std::optional<float> threshold;
  std::size_t keep_last = 0;  ///< Letters and digits that a mask leaves.
  bool keeps_year = false;

  /// Whether a stand-in takes a value's place.
  bool makes_up() const { return action == Operator::surrogate || action == Operator::shift; }
};

/// A further label for GLiNER2.
struct Question {
  std::string label, description;
  TypeId type;
};

class Policy {
 public:
  /// A preset's name, or a file.
  static Policy load(const std::string& name);
  static Policy parse(std::string_view json);

  void add_question(const std::string& label, const std::string& description);
  void add_term(const std::string& term);
  void keep_person(const std::string& name);
  /// The type "all" stands for every type that is not kept.
  void set_operator(const std::string& type, const std::string& name);
  void hash_placeholders();
  bool hashes_placeholders() const { return hashes_placeholders_; }
  /// Whether a PDF's pages stay text.
  bool keeps_text() const { return keeps_text_; }
  void set_threshold(float threshold) { threshold_ = threshold; }

  const std::vector<Treatment>& treatments() const { return treatments_; }
  const Treatment& operator[](TypeId type) const {
    return treatments_[static_cast<std::size_t>(type)];
  }
  bool keeps(TypeId type) const { return (*this)[type].action == Operator::keep; }
  /// For a detector's scores. Where the policy sets none, each detector has its own.
  std::optional<float> threshold(TypeId type) const {
    return (*this)[type].threshold ? (*this)[type].threshold : threshold_;
  }
  /// TypeId::none if there is none.
  TypeId find_type(std::string_view name) const;
  /// For a type that a reviewer has named.
  TypeId type_or_personal(std::string_view name) const {
    const TypeId type = find_type(name);
    return type == TypeId::none ? TypeId::personal : type;
  }

  const std::vector<Question>& questions() const { return questions_; }
  const std::vector<UserPattern>& patterns() const { return patterns_; }
  const PhraseSet& always() const { return always_; }
  /// Those of `add_term`, which `never` does not spare.
  const PhraseSet& terms() const { return terms_; }
  const PhraseSet& never() const { return never_; }
  const KeptPeople& kept_people() const { return kept_people_; }
  /// Whether it matters whom a row or a form is about.
  bool follows_records() const { return !kept_people_.empty() || !keeps(find_type("row")); }
  const std::vector<std::string>& phone_regions() const { return phone_regions_; }

 private:
  Policy();
  void read(const Setting& file);
  void read_kept_person(const Setting& entry);
  void read_treatment(const Setting& entry);
  std::vector<Treatment*> treatments_named(const std::string& type);
  TypeId obtain_type(const std::string& label);

  std::vector<Treatment> treatments_;
  std::optional<float> threshold_;
  bool hashes_placeholders_ = false;
  bool keeps_text_ = false;
  std::vector<Question> questions_;
  std::vector<UserPattern> patterns_;
  KeptPeople kept_people_;
  PhraseSet always_, terms_, never_;
  std::vector<std::string> phone_regions_;
};

}  // namespace hushpage::pii
