#pragma once

// The patterns and lists of terms that a request to Presidio's analyzer may bring.

#include <optional>
#include <set>

#include "server/client_pattern.h"

namespace hushpage::server {

struct Recognized {
  std::string entity;
  std::size_t start = 0, end = 0;  ///< In code points.
  double score = 0;
  std::string recognizer;
  std::optional<std::string> own_type;
};

/// As the client wrote it: a float would be a little more or less than its threshold.
double score_of(const Setting& score);

class AdHocRecognizers {
 public:
  /// Takes those that are for the request's language and entities.
  explicit AdHocRecognizers(const Setting& body);

  std::set<std::string> entities() const;
  void find(const std::string& text, SearchTime& time, std::vector<Recognized>& results);

 private:
  struct Recognizer {
    std::string name, entity;
    std::vector<std::pair<ClientPattern, double>> patterns;
    std::vector<std::string> context;  // In lower case.

    bool has_context_in(const std::string& text) const;
  };
  static Recognizer read(const Setting& given);

  std::vector<Recognizer> recognizers_;
  std::string outer_context_;
  std::size_t matches_ = 0;
};

/// Orders them by place, without those that lie within one of their entity that scores as high.
std::vector<Recognized> without_duplicates(std::vector<Recognized> results);

}  // namespace hushpage::server
