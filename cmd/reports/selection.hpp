#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/capture.hpp"
#include "model/report_options.hpp"
#include "reports/catalogue.hpp"
#include "reports/document.hpp"

namespace aieutil::examine {

struct ChosenReport {
  const ReportInfo* info = nullptr;
  /// The user named it, so it is a failure if there is nothing for it.
  bool named = false;
};

/// The reports to make, in order, each once.
class Selection {
 public:
  /// What `-r` said; a word may hold several names with commas between.
  explicit Selection(std::span<const std::string> words);

  [[nodiscard]] bool is_empty() const { return reports_.empty(); }
  [[nodiscard]] const std::vector<ChosenReport>& reports() const { return reports_; }
  [[nodiscard]] bool includes(std::string_view name) const;
  /// The user asked for it by its name, and not with `all`.
  [[nodiscard]] bool names(std::string_view name) const;
  [[nodiscard]] bool needs_capture() const;
  /// All that the reports are made from or can use.
  [[nodiscard]] Parts parts() const;

  void add(const ReportInfo& info, bool named);
  /// Adds, as not named, every report that has this property.
  void add_those_with(bool ReportInfo::*property);
  /// Drops the reports that were not named and for which the capture has nothing. Returns why, where it knows.
  std::vector<std::string> drop_those_without_data(const Capture& capture);

 private:
  std::vector<ChosenReport> reports_;
};

// Which flags act on which reports, so that none is ignored in silence.

/// A flag that only some reports can obey.
struct FlagUse {
  std::string_view flag;
  std::vector<std::string_view> reports;
  /// It narrows a report. One that cannot obey it is then shown whole, which the user must be told.
  bool narrows = false;
  /// What it adds is only in the text and in our JSON.
  bool needs_text_or_json = false;
};

[[nodiscard]] std::span<const FlagUse> flag_uses();

/// Throws `UsageError` if none of the reports can obey the flag. Otherwise returns a note on those that it leaves
/// whole, if any. `capture` is null before it has been taken.
std::optional<std::string> require_use(const FlagUse& use, const Selection& selection, const Capture* capture);

/// Throws `UsageError` if `--tile` names a place outside the array, or leaves every report empty.
void require_selected_tiles(const TileFilter& filter, const std::optional<Geometry>& geometry,
                            const Document& document);

}  // namespace aieutil::examine
