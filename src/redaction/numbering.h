#pragma once

// Which number each person or value has in its placeholder.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_table.h"
#include "pii/policy.h"
#include "sources/input.h"
#include "sources/source.h"

namespace hushpage::redaction {

/// Such as the 3 of [PERSON_3], with its type.
struct Number {
  pii::TypeId type = pii::TypeId::none;
  std::uint32_t value = 0;
  auto operator<=>(const Number&) const = default;
};

/// A result but for its numbers: equal for two that differ only in how they are numbered.
struct Outline {
  std::string digest;
  std::vector<Number> numbers;  ///< Each once, in the order of their first use.
  std::string drawing;          ///< The digest of a PDF's pages, on which numbers may be painted.
};

/// It reads bytes, so that a result's format and the escapes of its brackets do not matter.
Outline outline_of(const sources::Input& result, const pii::Policy& policy);
/// The numbers are those of its tags.
Outline outline_of_pdf(const sources::Input& result, const pii::Policy& policy);
/// Of a result whose texts are packed or encoded.
Outline outline_of(const sources::Parts& result, const pii::Policy& policy);

class Numbering {
 public:
  Numbering() = default;
  /// For a draft: it starts as `base` is, and leaves that unchanged.
  static Numbering upon(const Numbering& base);

  /// The same for the same identity. A new one gets the lowest number that is free.
  std::uint32_t number_for(pii::TypeId type, std::string_view identity);

  /// As a vault has it. Lower numbers are not given out any more.
  void assign(Number number, std::string_view identity);
  /// Keeps a number from being given out.
  void reserve(Number number);

  /// Gives the identities of a draft the numbers that an existing result has in their places.
  /// False, with no change, if that would give a number to two of them, or two numbers to one. It
  /// must precede `number_for`.
  bool adopt(const Numbering& draft, std::span<const Number> drafted,
             std::span<const Number> existing);
  /// Gives the rest of a draft's identities their drafted numbers, where those are free.
  void adopt_rest(const Numbering& draft);
  /// Of a draft: whether it has met an identity that its base had not.
  bool has_new_identities() const { return !drafted_keys_.empty(); }

 private:
  enum class Use : std::uint8_t { free, reserved, given };
  Use use_of(Number number) const;
  void give(Number number, std::uint64_t key);

  const Numbering* base_ = nullptr;
  HashTable<std::uint32_t> numbers_;  // By the hash of a type and an identity.
  HashTable<Use> uses_;               // Only of numbers that were not given in turn.
  std::map<pii::TypeId, std::uint32_t> last_;
  std::map<Number, std::uint64_t> drafted_keys_;
};

}  // namespace hushpage::redaction
