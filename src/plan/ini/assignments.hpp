#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plan/ini/ini_file.hpp"
#include "plan/ini/keys.hpp"
#include "plan/ini/selector.hpp"

namespace aieutil::settings {

/// In order of precedence: a later origin replaces an earlier.
enum class Origin : std::uint8_t { file, environment, command_line };

/// The value that one key has been given.
struct Assignment {
  const Key* key = nullptr;
  /// Set if it was written under an old name.
  const OldKey* old_key = nullptr;
  Origin origin = Origin::file;
  Location at;
  /// Without quotes and comments. Only a list has more than one phrase.
  std::vector<Phrase> value;
};

/// Settles which key each written setting means, and which of several settings of a key holds.
class Assignments {
 public:
  explicit Assignments(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void add_file(std::span<const IniSection> sections);
  /// Variables named `Section.key`.
  void add_environment();
  /// One `--set`. Throws `UsageError` if it has no `=`, or a key that needs a prefix.
  void add_override(const std::string& typed, std::optional<Purpose> purpose);

  [[nodiscard]] bool empty() const { return assignments_.empty(); }
  /// Null if the key has no value.
  [[nodiscard]] const Assignment* find(Section section, std::string_view name) const;
  /// In the order of the key table.
  [[nodiscard]] std::vector<const Assignment*> in(Section section) const;

 private:
  void add_from_file(Section section, const IniSetting& setting);
  void check_other_section(const IniSection& section);
  void add(Section section, const IniSetting& setting, Origin origin);
  void settle(Assignment& held, Assignment added);

  Diagnostics& diagnostics_;
  std::map<const Key*, Assignment> assignments_;
};

// The lists that keys take. An entry that makes no sense is reported and left out; the others are still read.
[[nodiscard]] std::vector<Selector> parse_selectors(const Assignment& assignment, Diagnostics& diagnostics);
[[nodiscard]] std::vector<LatencyRequest> parse_latencies(const Assignment& assignment, Diagnostics& diagnostics);
[[nodiscard]] std::vector<WatchRequest> parse_watches(const Assignment& assignment, Diagnostics& diagnostics);

}  // namespace aieutil::settings
