#pragma once

#include <memory>

#include "analysis/diagnosis/array_view.hpp"
#include "analysis/diagnosis/time_split.hpp"
#include "analysis/diff/diff.hpp"
#include "render/timeline/one_timeline.hpp"
#include "render/writers/page.hpp"

namespace aieutil::html {

/// A box on the first screen.
struct Card {
  std::string title;
  Tone tone = Tone::plain;
  /// The answer, and then what explains it.
  std::vector<std::string> lines;
};

/// The pictures of one run.
struct Side {
  /// "Old" or "New"; empty unless two are compared.
  std::string label;
  std::vector<diagnosis::TimeSplit> budgets;
  std::optional<diagnosis::ArrayView> array;
  std::unique_ptr<host_spans::Picture> timeline;
  /// For the lengths of its regions. Borrowed, and may be null.
  const trace::TraceReport* trace = nullptr;
};

/// What a page shows besides its reports. Any of it may be empty.
struct Overview {
  /// What was looked at: a device, or files.
  std::string subject;
  bool is_simulated = false;
  /// In place of a verdict, if no report has one.
  std::string headline;
  std::vector<Card> cards;
  std::vector<Side> sides;
  /// Borrowed.
  const diff::DiffReport* comparison = nullptr;
  /// How it was measured: labels and values.
  std::vector<std::pair<std::string, std::string>> basis;
};

/// What each of so many timelines may keep.
[[nodiscard]] timeline::Digest::Limits timeline_limits(std::size_t sides);

/// Writes one file of less than 5 MiB that needs no other. `print` describes the reports.
void write_page(const Overview& overview, const std::function<void(Page&)>& print, bool verbose, Output& output);

}  // namespace aieutil::html
