#include "completion/candidates.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "analysis/diagnosis/array_map.hpp"
#include "backend/machine.hpp"
#include "base/text.hpp"
#include "formats/design/design_file.hpp"
#include "line/arguments.hpp"
#include "measure/from_device.hpp"
#include "plan/completion.hpp"
#include "reports/catalogue.hpp"
#include "sim/workload/bundled.hpp"

namespace aieutil::cmd {
namespace {

using Words = std::vector<std::string>;

/// Reads a line that is not finished, which the real parser would refuse.
class Completer {
 public:
  Completer(const TypedLine& line, boards::Kernel& kernel) : kernel_(kernel), current_(line.current) {
    const NamedLine named = split_off_command(line.words);
    so_far_ = {.command = find_command(named.name), .group = named.name};
    flags_ = flags_of(so_far_.command);
    for (const std::string& word : named.rest) read_word(word);
  }

  Candidates complete() {
    if (after_separator_) return {.paths = Candidates::Paths::files};
    const bool dashed = current_.starts_with('-');
    if (const std::size_t equals = current_.find('='); dashed && equals != std::string::npos) {
      const Flag* flag = find_flag(flags_, current_.substr(0, equals));
      prefix_ = current_.substr(0, equals + 1);
      current_.erase(0, equals + 1);
      return flag == nullptr ? Candidates{} : values_of(flag->kind, {});
    }
    if (pending_ != nullptr && !dashed) return values_of(pending_->kind, {});
    if (!dashed && so_far_.command == nullptr) return matching(command_words(so_far_.group));
    if (!dashed && so_far_.operands.size() < so_far_.command->operands.size()) {
      const Operand& operand = so_far_.command->operands[so_far_.operands.size()];
      return values_of(operand.kind, operand.choices);
    }
    if (!dashed && !so_far_.command->operands.empty() && so_far_.command->operands.back().repeats) {
      return values_of(ValueKind::file, {});
    }
    Words names;
    for (const Flag& flag : flags_) names.push_back(fmt::format("--{}", flag.name));
    for (const Flag& flag : flags_) {
      if (flag.letter != '\0' && dashed) names.push_back({'-', flag.letter});
    }
    return matching(names);
  }

 private:
  void read_word(const std::string& word) {
    after_separator_ = after_separator_ || word == "--";
    if (word.size() > 1 && word.starts_with('-')) {
      const std::size_t name_end = word[1] == '-' ? word.find('=') : 2;
      pending_ = find_flag(flags_, word.substr(0, name_end));
      if (pending_ != nullptr && pending_->arity == Arity::flag) pending_ = nullptr;
      if (pending_ != nullptr && name_end < word.size()) take_value(word.substr(name_end + (word[1] == '-' ? 1 : 0)));
    } else if (pending_ != nullptr) {
      take_value(word);
    } else {
      so_far_.operands.push_back(word);
    }
  }

  void take_value(const std::string& value) {
    so_far_.values[std::string(pending_->name)].push_back(value);
    if (pending_->arity != Arity::many) pending_ = nullptr;
  }

  [[nodiscard]] Candidates matching(const Words& words) const {
    Candidates found;
    for (const std::string& word : words) {
      // A name that a terminal would act on cannot be typed either.
      const bool fits = equal_ignoring_case(word.substr(0, current_.size()), current_) && printable(word) == word;
      if (fits) found.words.push_back(prefix_ + word);
    }
    return found;
  }

  [[nodiscard]] Words device_names() const {
    Words names = Machine(kernel_, so_far_.value("sysroot")).device_ids();
    for (std::size_t index = 0, count = names.size(); index < count; ++index) names.push_back(std::to_string(index));
    return names;
  }

  [[nodiscard]] Words unused_reports() const {
    Words names = names_of(examine::report_catalogue());
    names.emplace_back("all");
    const Words given = so_far_.all("report");
    std::erase_if(names, [&](const std::string& name) { return std::ranges::find(given, name) != given.end(); });
    return names;
  }

  [[nodiscard]] Words event_names(bool errors_only) {
    // `--events` takes a list.
    const std::size_t list_end = current_.rfind(',') + 1;
    prefix_ += current_.substr(0, list_end);
    current_.erase(0, list_end);
    const Board* board = find_board(so_far_.value("board").value_or(""));
    std::set<std::string> names;
    for (const Board& each : all_boards()) {
      if (board != nullptr && board != &each) continue;
      for (const Module module : all_modules) {
        const EventTable& table = events_of(each.geometry.generation, module);
        for (const EventInfo& event : table.all()) {
          if (!errors_only || table.is_error(event)) names.emplace(event.name);
        }
      }
    }
    return {names.begin(), names.end()};
  }

  /// That of `--design`, of `--board`, or of the device.
  [[nodiscard]] std::optional<Design> design() const {
    const Board* board = find_board(so_far_.value("board").value_or(""));
    const std::optional<Geometry> geometry = board == nullptr ? std::nullopt : std::optional(board->geometry);
    try {
      for (const std::string& path : so_far_.all("design")) {
        // A pipe or the terminal would keep the shell waiting.
        struct stat status {};
        if (::stat(path.c_str(), &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
          return std::nullopt;
      }
      if (so_far_.has("design")) return read_design(design_files(so_far_.all("design")), std::nullopt, geometry);
      if (geometry) return bare_design(*geometry, geometry->whole_array());
      Machine machine(kernel_, so_far_.value("sysroot"));
      return capture::design_on(machine.open(so_far_)->device());
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  [[nodiscard]] Words settings() const {
    const std::optional<Design> known = current_.find('=') == std::string::npos ? std::nullopt : design();
    const std::optional<Purpose> purpose =
        enum_from_name<Purpose>(so_far_.operands.empty() ? "" : so_far_.operands.front());
    return complete_setting(current_, purpose, known ? &*known : nullptr);
  }

  [[nodiscard]] Candidates values_of(ValueKind kind, const Words& choices) {
    switch (kind) {
      case ValueKind::file: return {.paths = Candidates::Paths::files};
      case ValueKind::folder: return {.paths = Candidates::Paths::folders};
      case ValueKind::device: return matching(device_names());
      case ValueKind::report: return matching(unused_reports());
      case ValueKind::format: return matching(so_far_.command->formats);
      case ValueKind::board: return matching(board_names());
      case ValueKind::event:
      case ValueKind::error_event: return matching(event_names(kind == ValueKind::error_event));
      case ValueKind::setting: return matching(settings());
      case ValueKind::work_unit: return matching({"run", "call", "word"});
      case ValueKind::map_metric: return matching(names_of(diagnosis::map_metrics()));
      case ValueKind::workload: {
        const Candidates bundled = matching(names_of(sim::bundled_workloads()));
        return bundled.words.empty() ? Candidates{.paths = Candidates::Paths::files} : bundled;
      }
      default: return matching(choices);
    }
  }

  boards::Kernel& kernel_;
  /// The word being completed is `prefix_`, which is settled, and then `current_`.
  std::string prefix_;
  std::string current_;
  Arguments so_far_;
  std::vector<Flag> flags_;
  /// The flag that the next word would be a value of.
  const Flag* pending_ = nullptr;
  bool after_separator_ = false;
};

}  // namespace

Candidates candidates_for(const TypedLine& line, boards::Kernel& kernel) {
  Candidates found = Completer(line, kernel).complete();
  // Another case is offered only where this one fits nothing, so that "j" completes to "json".
  const auto differs_in_case = [&](const std::string& word) { return !word.starts_with(line.current); };
  if (!std::ranges::all_of(found.words, differs_in_case)) std::erase_if(found.words, differs_in_case);
  return found;
}

}  // namespace aieutil::cmd
