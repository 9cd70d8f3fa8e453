#include "jobs/redactor_engine.h"

#include <set>

#include "catalog/detectors.h"
#include "catalog/ocr_engines.h"
#include "core/entity_reader.h"
#include "redaction/replacer.h"
#include "sources/decoders/nested_text.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

pii::Policy policy_of(const RedactorOptions& options) {
  pii::Policy policy = pii::Policy::load(options.policy);
  for (const Label& label : options.labels) policy.add_question(label.name, label.description);
  for (const std::string& term : options.terms) {
    policy.add_term(term);
    // A file that holds "R&amp;D" is searched as "R&D".
    const std::string decoded = sources::decode_nested(term);
    if (decoded != term && has_letter_or_digit(decoded)) policy.add_term(decoded);
  }
  for (const std::string& name : options.kept_people) policy.keep_person(name);
  if (options.threshold) policy.set_threshold(checked_threshold(*options.threshold));
  for (const auto& [type, action] : options.operators) policy.set_operator(type, action);
  if (options.hashes_placeholders) policy.hash_placeholders();
  return policy;
}

}  // namespace

RedactorEngine::RedactorEngine(const RedactorOptions& given)
    : options(given),
      policy(policy_of(given)),
      // OCR's words are there anyway.
      reader({.reader = is_ocr_alone(given.reader) || given.reader == kAutoReader ? kTextReader
                                                                                  : given.reader,
              .threads = given.threads,
              .languages = given.languages,
              .fast = given.fast,
              .device = given.device,
              .models = given.models,
              .ocr = ocr_name_of(given.reader, given.ocr)},
             evidence::Ocr::always),
      rules_(policy, {}) {}

const pii::Finder& RedactorEngine::finder(const Observer& observer) {
  const std::lock_guard lock(mutex_);
  if (!finder_) {
    finder_.emplace(policy, load_detectors(options.detectors, policy,
                                           {options.threads, options.fast, options.device},
                                           options.models, observer));
  }
  return *finder_;
}

// A worker gives the same long list with every file, so the last one is kept.
pii::Memory RedactorEngine::memory_with(const KnownValues& values) {
  if (!values) return {};
  const std::lock_guard lock(mutex_);
  if (last_known_ != values) {
    const auto memory = std::make_shared<pii::Memory>();
    for (const Value& value : *values) rules_.remember(valid_utf8(value.text), value.type, *memory);
    last_known_ = values;
    last_known_memory_ = memory;
  }
  return pii::Memory::upon(last_known_memory_);
}

std::string RedactorEngine::hash_key() {
  const std::lock_guard lock(mutex_);
  if (!hash_key_) hash_key_ = redaction::hash_key_for(policy, options.passphrase);
  return *hash_key_;
}

std::vector<std::string> RedactorEngine::models(bool has_read_pages) const {
  const std::vector<std::string> detectors = detectors_for(options.detectors, policy);
  std::set<std::string> names(detectors.begin(), detectors.end());
  if (has_read_pages) names.insert(options.reader);
  for (const char* name : {kTextReader, kOcrReader, kTesseract, kAutoReader}) names.erase(name);
  return {names.begin(), names.end()};
}

}  // namespace hushpage
