#include "cli/commands.h"
#include "jobs/results.h"

namespace hushpage::cli {

int run_options(Arguments&, Console& console) {
  using jobs::Kind;
  const std::map<Kind, const char*> kinds = {
      {Kind::flag, "flag"},     {Kind::integer, "integer"}, {Kind::fraction, "fraction"},
      {Kind::choice, "choice"}, {Kind::text, "text"},       {Kind::pair, "pair"},
      {Kind::path, "path"},     {Kind::json, "json"},       {Kind::secret, "secret"}};
  jobs::Json table;
  for (const auto& [front_end_name, front_end] : jobs::kFrontEnds) {
    for (const auto& [job_name, job] : jobs::kJobs) {
      for (const jobs::OptionSpec* option : jobs::options_of(job, front_end)) {
        const jobs::Takes& takes = option->takes;
        table[front_end_name][job_name][option->name()] = {
            {"names", option->names},     {"kind", kinds.at(takes.kind)},
            {"value", takes.placeholder}, {"choices", takes.choices},
            {"least", takes.least},       {"most", takes.most},
            {"repeats", takes.repeats},   {"default", takes.default_value},
            {"help", option->help}};
      }
    }
  }
  console.print(table.dump(1) + "\n");
  return 0;
}

}  // namespace hushpage::cli
