#pragma once

#include <map>
#include <string>
#include <string_view>

namespace hushpage::redaction {

/// Moves dates by one number of days, and writes each as it was written.
class DateShift {
 public:
  /// The offset follows from `secret`.
  explicit DateShift(std::string_view secret);

  /// Each date of the input, before any is moved. Together they tell whether 3/4/2024 is in March,
  /// and the text around one tells whether its "April" is English or German.
  void see(std::string_view date, std::string_view surroundings);

  /// Empty if it cannot be read as a date.
  std::string moved(std::string_view date) const;

 private:
  int days_;
  int usual_year_ = 1904;  // For dates without one: the latest, or else a leap year.
  // Those for the day coming first, less those for the month. They are kept by the mark between the
  // numbers, and under "" for dates in words.
  std::map<std::string, int> votes_;
  std::map<std::string, std::string, std::less<>> languages_;  // Of dates that name their month.
};

}  // namespace hushpage::redaction
