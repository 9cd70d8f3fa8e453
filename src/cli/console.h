#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>

#include "hushpage/progress.h"

namespace hushpage::cli {

/// Standard error: messages, and progress. A terminal gets one line that is redrawn; a log gets a
/// line a page, and only from a job of several pages.
class Console {
 public:
  Console();

  bool saves_pages = false;  ///< An interrupted job keeps the pages that it has finished.
  bool is_quiet = false;
  bool prints_timings = false;
  bool accepts_licence = false;

  /// Shows progress here, and is cancelled by Ctrl-C.
  Observer observer();

  /// A warning or an error; shown even when quiet.
  void warn(const std::string& message);
  void inform(const std::string& message);
  /// Writes to standard output, exactly; a terminal also gets a final line feed.
  void print(const std::string& result);
  /// The same, for a result that comes in parts.
  void print_part(std::string_view part);
  void end_printing();
  void clear_status();
  /// Whoever read standard output has gone, as `head` does. The job is then cancelled in silence.
  bool is_pipe_closed() const { return is_pipe_closed_; }

 private:
  using Clock = std::chrono::steady_clock;

  bool ask_consent(std::string_view terms);
  void on_progress(const Progress& progress);
  void print_timing(const Progress& progress);
  void show_download(const Progress& progress);
  void count_page(const Progress& progress);
  std::string job_status() const;
  void show_status(const std::string& status);

  Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_, page_start_;
  bool shows_status_;
  std::atomic<bool> is_pipe_closed_ = false;
  bool status_is_shown_ = false;
  bool is_line_open_ = false;  // On a terminal, by a result.
  Progress last_;
  std::uint64_t steps_ = 0;  // Reports of the last stage.
  std::string file_name_;
  std::uint64_t files_done_ = 0, file_count_ = 1;
  std::uint64_t pages_done_ = 0, page_count_ = 0;  // Of the current file.
  std::uint64_t files_opened_ = 0, pages_opened_ = 0, pages_timed_ = 0;
  Clock::duration page_time_{};
  std::string download_name_;
  std::uint64_t download_milestone_ = 0;
};

/// The first SIGINT or SIGTERM cancels the job; a second one ends the process.
void cancel_on_signals(int exit_code);

}  // namespace hushpage::cli
