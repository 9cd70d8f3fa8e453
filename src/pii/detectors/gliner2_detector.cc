// GLiNER2's scores without its package's decoding, which is made for listing entities, not for
// covering them: there a short span suppresses the whole name, and a count of 0 empties the result.

#include <algorithm>

#include "models/gliner2/model.h"
#include "models/store.h"
#include "pii/detectors/detector.h"
#include "pii/rules.h"

namespace hushpage::pii {
namespace {

// At its usual 0.5, users find role words and titles taken for people, and plain words for user
// names. Its card advises a higher threshold for names; these are not measured.
float usual_threshold(TypeId type) {
  if (type == TypeId::username) return 0.9F;
  return type == TypeId::person ? 0.7F : 0.5F;
}

class Gliner2Detector final : public Detector {
 public:
  Gliner2Detector(const Checkpoint& checkpoint, const Policy& policy, Compute compute,
                  const SharedModels& store)
      : policy_(policy), model_(ModelStore::network<gliner2::Model>(store, checkpoint, compute)) {
    // Labels are paid for in every window, so kept types are not asked for.
    const std::vector<TypeRule>& types = Rules::built_in().types();
    for (std::size_t type = 0; type < types.size(); ++type) {
      for (const std::string& label : types[type].questions)
        ask({label, "", static_cast<TypeId>(type)});
    }
    for (const Question& question : policy.questions()) ask(question);
    prompt_.emplace(model_->prompt_for(schema_));
  }

  bool takes_labels() const override { return true; }
  bool knows_language(std::string_view language) const override {
    constexpr std::string_view kTrainedOn[] = {"eng", "fra", "spa", "deu", "ita", "por", "nld"};
    return std::ranges::count(kTrainedOn, language) > 0;
  }

  std::vector<std::vector<Claim>> detect(std::span<const std::string> originals,
                                         const Observer& observer) const override {
    std::vector<std::vector<Claim>> claims(originals.size());
    if (types_.empty()) return claims;
    std::vector<std::string> texts(originals.size());
    std::ranges::transform(originals, texts.begin(), as_prose);
    model_->score_all(std::vector<std::string_view>(texts.begin(), texts.end()), schema_, *prompt_,
                      observer, [&](std::size_t text, const gliner2::Window& window) {
                        for (std::size_t query = 0; query < types_.size(); ++query)
                          add_spans(window, query, claims[text]);
                      });
    return claims;
  }

 private:
  void ask(const Question& question) {
    if (policy_.keeps(question.type)) return;
    gliner2::Field field{question.label};
    if (!question.description.empty()) field.description = question.description;
    gliner2::add_entities(schema_, {field});
    types_.resize(schema_.front().fields.size(), question.type);
  }

  void add_spans(const gliner2::Window& window, std::size_t query,
                 std::vector<Claim>& claims) const {
    const float threshold =
        policy_.threshold(types_[query]).value_or(usual_threshold(types_[query]));
    const std::vector<Range>& words = window.words;
    for (std::size_t word = 0; word < words.size(); ++word) {
      for (std::size_t last = word; last < std::min(word + window.widths, words.size()); ++last) {
        const float score = window.span_score(query, word, last - word);
        const std::size_t added = window.has_added_period && last + 1 == words.size() ? 1 : 0;
        if (score >= threshold) {
          claims.push_back({{words[word].begin, words[last].end - added},
                            types_[query],
                            Basis::detector,
                            score});
        }
      }
    }
  }

  const Policy& policy_;
  std::shared_ptr<const gliner2::Model> model_;
  gliner2::Schema schema_;
  std::vector<TypeId> types_;
  std::optional<gliner2::Prompt> prompt_;
};

}  // namespace

std::unique_ptr<Detector> load_gliner2_detector(const Checkpoint& checkpoint, const Policy& policy,
                                                Compute compute, const SharedModels& store) {
  return std::make_unique<Gliner2Detector>(checkpoint, policy, compute, store);
}

}  // namespace hushpage::pii
