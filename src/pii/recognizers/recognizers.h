#pragma once

// A recognizer reads a passage and adds claims, for values or against them. A new one is a function
// here, a file, and a line in recognizers.cc.

#include <span>

#include "document/passage.h"
#include "pii/claim.h"
#include "pii/tokens.h"

namespace hushpage::pii {

class Policy;

/// What a recognizer reads. The places of its claims are in the tokens' folded text.
struct Search {
  const Passage& passage;
  const Tokens& tokens;
  const Policy& policy;
  std::span<const Claim> detections;  ///< What the models say, in bytes of the passage.
};

/// The claims of all recognizers.
Claims recognize(const Search& search);

/// The models' spans, grown or cut to whole values.
void find_detected(const Search& search, Claims& claims);
/// The entries of rules/patterns.json.
void find_patterns(const Search& search, Claims& claims);
/// In text from OCR: cards and IBANs whose checksum fails, and broken e-mail addresses.
void find_garbled(const Search& search, Claims& claims);
/// Numbers with a country code, and numbers written as one of the policy's regions writes them.
void find_phones(const Search& search, Claims& claims);
void find_dates(const Search& search, Claims& claims);
/// Dates after a star, or before a word such as "geboren". A label before one is a cue.
void find_birth_dates(const Search& search, Claims& claims);
/// Long numbers and e-mail addresses that are spelt out in words.
void find_spoken(const Search& search, Claims& claims);
/// User names in home folders, in the addresses of profiles, and after an "@".
void find_handles(const Search& search, Claims& claims);
/// Values that a label in the text announces, next to them or some words away.
void find_cued(const Search& search, Claims& claims);
/// Values whose field has a label.
void find_in_fields(const Search& search, Claims& claims);
/// Names after a title, a greeting, a closing or "her son", and names known by their form.
void find_names(const Search& search, Claims& claims);
/// The policy's terms and patterns.
void find_users_own(const Search& search, Claims& claims);
/// Objections to the terms of the policy's "never".
void find_spared(const Search& search, Claims& claims);
/// Text that only looks like a value: an eponym, a version, a heading.
void find_objections(const Search& search, Claims& claims);
/// Objections to the parties and the number of a case that is only cited.
void find_citations(const Search& search, Claims& claims);

// These take the claims so far as evidence.

/// A document's number, where it is printed besides in its machine-readable lines.
void find_codes_of_machine_lines(const Search& search, Claims& claims);
/// Where most of a column is names, its other cells of that look are names too.
void find_in_name_columns(const Search& search, Claims& claims);
/// A name's initials in brackets, and identifiers that stand beside a name.
void find_beside_names(const Search& search, Claims& claims);
/// Whole postal addresses. A part of one grows to the whole, and a place's name makes one likelier.
void find_addresses(const Search& search, Claims& claims);

}  // namespace hushpage::pii
