#include "cli/console.h"

#include <sys/ioctl.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <iostream>

#include "base/fail.h"
#include "text/printable.h"

namespace hushpage::cli {
namespace {

std::atomic<bool> interrupted = false, has_pages_to_save = false;
std::atomic<int> exit_code_on_signal = 0;

bool is_terminal(int descriptor) { return isatty(descriptor) == 1; }

std::string describe_duration(double seconds) {
  if (seconds < 100) return concat(std::lround(seconds), " s");
  const long minutes = std::lround(seconds / 60);
  return minutes < 100 ? concat(minutes, " min")
                       : concat(minutes / 60, " h ", minutes % 60, " min");
}

}  // namespace

void cancel_on_signals(int exit_code) {
  // A job that is deep in one long computation is not waited for, unless it would save pages.
  // Nothing is left half-written, since a result gets its name only when it is whole.
  exit_code_on_signal = exit_code;
  struct sigaction action = {};
  action.sa_handler = [](int) {
    if (has_pages_to_save) return;
    constexpr std::string_view kMessage = "hushpage: interrupted\n";
    if (exit_code_on_signal != 0)
      std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
    _exit(exit_code_on_signal);
  };
  action.sa_flags = SA_RESTART;
  sigaction(SIGALRM, &action, nullptr);

  action.sa_handler = [](int) {
    constexpr itimerval kPatience = {{0, 0}, {1, 700'000}};
    interrupted = true;
    setitimer(ITIMER_REAL, &kPatience, nullptr);
  };
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

Console::Console() : shows_status_(is_terminal(STDERR_FILENO)) {}

Observer Console::observer() {
  return {[this](const Progress& progress) { on_progress(progress); },
          [this] { return interrupted || is_pipe_closed_; },
          [this](std::string_view terms) { return ask_consent(terms); }};
}

bool Console::ask_consent(std::string_view terms) {
  warn(std::string(terms));
  if (accepts_licence || !is_terminal(STDIN_FILENO) || !shows_status_) return accepts_licence;
  std::fputs("Do you accept these terms? [y/N] ", stderr);
  std::string answer;
  std::getline(std::cin, answer);
  return answer == "y" || answer == "Y" || answer == "yes";
}

void Console::warn(const std::string& message) {
  if (is_pipe_closed_) return;
  clear_status();
  std::fprintf(stderr, "hushpage: %s\n", printable(message).c_str());
}

void Console::inform(const std::string& message) {
  if (!is_quiet) warn(message);
}

void Console::print(const std::string& result) {
  print_part(result);
  end_printing();
}

void Console::print_part(std::string_view part) {
  clear_status();
  if (std::fwrite(part.data(), 1, part.size(), stdout) != part.size() || std::fflush(stdout) != 0) {
    is_pipe_closed_ = errno == EPIPE;
    fail(is_pipe_closed_ ? ErrorCode::interrupted : ErrorCode::internal,
         "cannot write to standard output: ", last_system_error());
  }
  if (!part.empty()) is_line_open_ = is_terminal(STDOUT_FILENO) && !part.ends_with('\n');
}

void Console::end_printing() {
  if (is_line_open_) print_part("\n");
}

void Console::clear_status() {
  if (status_is_shown_) std::fputs("\r\x1B[K", stderr);
  status_is_shown_ = false;
}

void Console::show_status(const std::string& status) {
  constexpr auto kRedrawInterval = std::chrono::milliseconds(100);
  if (is_quiet || is_line_open_ || !shows_status_ || Clock::now() - last_drawn_ < kRedrawInterval)
    return;
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  // A line that wraps cannot be redrawn, so a long one loses its start.
  const std::size_t width = window.ws_col > 1 ? window.ws_col - 1 : 79;
  std::size_t first = status.size() - std::min(status.size(), width);
  while (first < status.size() && (status[first] & 0xC0) == 0x80) ++first;
  std::fprintf(stderr, "\r\x1B[K%s", printable(status.substr(first)).c_str());
  status_is_shown_ = true;
  last_drawn_ = Clock::now();
}

void Console::on_progress(const Progress& progress) {
  if (progress.stage == Stage::page_done) has_pages_to_save = saves_pages && progress.done > 0;
  if (prints_timings) print_timing(progress);
  switch (progress.stage) {
    case Stage::download: return show_download(progress);
    case Stage::page_done: return count_page(progress);
    case Stage::file:
      file_name_ = progress.name;
      files_done_ = progress.done;
      file_count_ = progress.total;
      return;
    case Stage::vision:
      return show_status(
          concat(job_status(), " | vision ", progress.done + 1, "/", progress.total));
    case Stage::decode: return show_status(concat(job_status(), " | ", progress.done, " tokens"));
    case Stage::scan:
    case Stage::detect:
      if (!shows_status_ || progress.total == 0) return;
      return show_status(concat(file_name_, ": ", progress.done, " of ", progress.total,
                                progress.stage == Stage::scan ? " bytes" : " words"));
    default: return;
  }
}

// A line as each stage begins, with the count that the stage before it reached, and in how many
// steps.
void Console::print_timing(const Progress& progress) {
  if (progress.stage != last_.stage) {
    clear_status();
    const std::uint64_t count = last_.stage == Stage::decode ? last_.done : last_.total;
    const std::string line =
        concat(R"({"stage": ")", name_of(progress.stage), R"(", "seconds": )",
               std::chrono::duration<double>(Clock::now() - start_).count(),
               R"(, "previous_count": )", count, R"(, "previous_steps": )", steps_, "}\n");
    std::fputs(line.c_str(), stderr);
    steps_ = 0;
  }
  ++steps_;
  last_ = {progress.stage, progress.done, progress.total};
}

void Console::show_download(const Progress& progress) {
  page_start_ = Clock::now();  // A download says nothing of the time a page takes.
  const std::uint64_t percent =
      progress.total == 0 ? 0 : std::min<std::uint64_t>(100 * progress.done / progress.total, 100);
  const std::string status =
      concat("downloading ", progress.name, " [", std::string(percent / 5, '#'),
             std::string(20 - percent / 5, ' '), "] ", percent, "% of ",
             progress.total < 1'000'000 ? concat(progress.total, " bytes")
                                        : concat(progress.total / 1'000'000, " MB"));
  show_status(status);
  const std::uint64_t milestone = percent / (progress.total < 100'000'000 ? 100 : 10);
  if (!is_terminal(STDERR_FILENO) &&
      (progress.name != download_name_ || milestone != download_milestone_))
    inform(status);
  download_name_ = progress.name;
  download_milestone_ = milestone;
}

void Console::count_page(const Progress& progress) {
  pages_done_ = progress.done;
  page_count_ = progress.total;
  if (pages_done_ == 0) {
    ++files_opened_;
    pages_opened_ += page_count_;
  } else {
    ++pages_timed_;
    page_time_ += Clock::now() - page_start_;
    if (!is_terminal(STDERR_FILENO) && (page_count_ > 1 || file_count_ > 1)) inform(job_status());
  }
  page_start_ = Clock::now();
}

// Files not yet opened are taken to be as long as those that were.
std::string Console::job_status() const {
  std::string status = file_name_;
  if (file_count_ > 1) status += concat(" (file ", files_done_ + 1, "/", file_count_, ")");
  status += concat(": ", pages_done_, "/", page_count_, " pages done");
  if (pages_timed_ == 0) return status;
  const double pages_left = static_cast<double>(page_count_ - pages_done_) +
                            static_cast<double>((file_count_ - files_done_ - 1) * pages_opened_) /
                                static_cast<double>(files_opened_);
  const double seconds_a_page =
      std::chrono::duration<double>(page_time_).count() / static_cast<double>(pages_timed_);
  return pages_left == 0
             ? status
             : concat(status, ", about ", describe_duration(pages_left * seconds_a_page), " left");
}

}  // namespace hushpage::cli
