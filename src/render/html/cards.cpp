#include "render/html/cards.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace aieutil::html {
namespace {

using Lines = std::vector<std::string>;

std::string as_sentence(std::string_view text) {
  return to_upper(text.substr(0, 1)) + std::string(text.substr(std::min<std::size_t>(text.size(), 1))) +
         (text.ends_with('.') ? "" : ".");
}

Card gain_card(const diagnosis::BottleneckReport& report) {
  Card card{.title = "What a fix would gain"};
  for (const diagnosis::Remedy& remedy : report.remedies) card.lines.push_back(remedy.text);
  if (report.verdict == diagnosis::Verdict::deadlock)
    card.lines = {"The graph is stuck, so there is no run to shorten."};
  if (card.lines.empty() && report.verdict == diagnosis::Verdict::balanced)
    card.lines = {"Little, from any one change."};
  if (card.lines.empty()) card.lines = {"Not known from these measurements."};
  const std::string_view purpose = report.verdict == diagnosis::Verdict::unknown ? "To decide it" : "Next step";
  for (const std::string& advice : report.advice) card.lines.push_back(fmt::format("{}: {}", purpose, advice));
  return card;
}

bool has_estimates(const profile::ProfileReport& report) {
  return std::ranges::any_of(report.tiles, [](const profile::ProfileEntry& entry) {
    return std::ranges::count(entry.counters, profile::Standing::estimated, &profile::EventCount::standing) != 0;
  });
}

/// What was looked at for losses, what was found, and what would not show one.
struct Losses {
  Lines checked;
  Lines found;
  Lines unknown;
  Lines estimates;

  void add(const RunReports& run, std::string_view prefix) {
    const auto check = [&](const char* what, bool is_lossy, const char* loss) {
      if (std::ranges::count(checked, what) == 0) checked.emplace_back(what);
      if (is_lossy) found.push_back(std::string(prefix) + loss);
    };
    if (!run.capture.complete) found.push_back(std::string(prefix) + "The capture was cut short or is damaged.");
    found.insert(found.end(), run.failures.begin(), run.failures.end());
    if (run.profile != nullptr) check("counters", has_findings(*run.profile), "The counters' readings were cut short.");
    if (run.profile != nullptr && has_estimates(*run.profile))
      estimates.push_back(std::string(prefix) + "Some counts are estimates: their events took turns on the counters.");
    if (run.spans != nullptr) check("host spans", has_findings(*run.spans), "Host events are missing.");
    if (run.timestamps != nullptr) {
      check("timestamps", has_findings(*run.timestamps), "Timestamps were dropped or damaged.");
      if (!run.timestamps->dropped)
        unknown.push_back(std::string(prefix) + "This input would not show dropped timestamps.");
    }
    if (run.errors != nullptr) {
      const auto is_short = [](const ErrorSource& source) { return source.loss || source.problem; };
      check("error log", std::ranges::any_of(run.errors->sources, is_short), "A source of errors was not read whole.");
    }
    if (run.trace == nullptr) return;
    const std::size_t before = found.size();
    for (const auto& finding : run.trace->findings) {
      if (finding.is_loss()) found.push_back(std::string(prefix) + as_sentence(finding.message));
    }
    check("trace", !run.trace->complete && found.size() == before, "The trace is incomplete.");
  }

  void add_card_to(Overview& overview) const {
    if (checked.empty() && found.empty()) return;
    Card card{.title = "Was anything lost?",
              .tone = Tone::good,
              .lines = {"Nothing was lost.", "Checked: " + join(checked, ", ") + "."}};
    if (!unknown.empty()) card = {.title = card.title, .lines = {"No loss was seen."}};
    if (!found.empty())
      card = {.title = card.title, .tone = Tone::warning, .lines = {"Yes: the figures miss part of what ran."}};
    card.lines.insert(card.lines.end(), found.begin(), found.end());
    card.lines.insert(card.lines.end(), unknown.begin(), unknown.end());
    card.lines.insert(card.lines.end(), estimates.begin(), estimates.end());
    overview.cards.push_back(std::move(card));
  }
};

Card error_card(const errors::ErrorReport& report) {
  Card card{.title = "Errors", .tone = Tone::good, .lines = {report.filtered != 0 ? "None selected." : "None logged."}};
  if (report.rows.empty()) return card;
  const errors::ErrorRow first = report.rows[0];
  const std::string place =
      first.record.tile ? " on " + to_string(*first.record.tile) + (first.name.empty() ? "" : " " + first.name) : "";
  card.tone = Tone::bad;
  card.lines = {count_of(report.rows.size(), "error"),
                fmt::format("{}{}{}", report.rows.size() > 1 ? "The first: " : "",
                            first.record.event_name.value_or(errors::number_name(first.code)), place)};
  return card;
}

void add_basis(Overview& overview, const RunReports& run, std::string_view side) {
  const auto add = [&](std::string_view label, std::string value) {
    overview.basis.emplace_back(fmt::format("{}{}", side, label), std::move(value));
  };
  const Capture& capture = run.capture;
  const Context& context = capture.context;
  overview.is_simulated = overview.is_simulated || capture.device.simulated;
  add("Source",
      capture.device.name + (capture.device.simulated && capture.device.name.find("simulated") == std::string::npos
                                 ? " (simulated)"
                                 : ""));
  if (context.geometry) {
    add("Array", fmt::format("{}, {} columns and {} rows", to_upper(name_of(context.geometry->generation)),
                             context.geometry->columns, context.geometry->rows));
  }
  add("Design", context.design ? context.design->source : "not given");
  add("Clock", context.clock ? fmt::format("{:g} MHz ({})", context.clock->rate.value, context.clock->source)
                             : "unknown, so times are in cycles");
  if (run.trace != nullptr) {
    std::uint64_t packets = 0;
    for (const trace::BufferReport& buffer : run.trace->buffers) packets += buffer.packets;
    add("Trace",
        fmt::format("{} from {}; slot names: {}", count_of(packets, "packet"),
                    count_of(run.trace->streams.size(), "unit"), run.trace->slot_origin().value_or("unknown")));
  }
  if (run.profile != nullptr) {
    add("Counters", fmt::format("{} of {}", count_of(run.profile->window.polls, "reading"),
                                count_of(run.profile->tiles.size(), "unit")));
  }
  for (const std::string& note : capture.notes) add("Note", as_sentence(note));
}

}  // namespace

void describe_run(Overview& overview, const RunReports& run, const ReportOptions& options) {
  if (run.verdict != nullptr) overview.cards.push_back(gain_card(*run.verdict));
  Losses losses;
  losses.add(run, "");
  // With --tile the verdict still rests on every tile.
  if (run.verdict != nullptr && !run.verdict->complete && losses.found.empty())
    losses.found.emplace_back("The verdict rests on readings that are not complete.");
  losses.add_card_to(overview);
  if (run.errors != nullptr) overview.cards.push_back(error_card(*run.errors));
  add_basis(overview, run, "");

  Lines limits;
  for (const TileRange& range : options.tiles.ranges)
    limits.push_back(range.low == range.high
                         ? "tile " + to_string(range.low)
                         : fmt::format("tiles {} to {}", to_string(range.low), to_string(range.high)));
  if (const std::optional<CycleRange>& range = options.cycles) {
    limits.push_back(fmt::format("cycles from {} to {}", format_count(range->begin.value),
                                 range->end == CycleRange{}.end ? "the end" : format_count(range->end.value)));
  }
  if (options.since) limits.push_back("errors since " + *options.since);
  if (!limits.empty()) overview.subject += "; only " + join(limits, ", ");
}

void describe_comparison(Overview& overview, const diff::DiffReport& report, const RunReports& old,
                         const RunReports& now) {
  overview.subject = fmt::format("Old: {}; new: {}", report.old_label, report.new_label);
  overview.comparison = &report;
  if (!report.reasons.empty()) overview.cards.push_back({.title = "Where the time went", .lines = report.reasons});
  if (now.verdict != nullptr) {
    Card& card = overview.cards.emplace_back(gain_card(*now.verdict));
    card.title = "What a fix of the new run would gain";
    card.lines = {card.lines.front(), now.verdict->summary};
  }
  Losses losses;
  losses.add(old, "Old: ");
  losses.add(now, "New: ");
  losses.add_card_to(overview);
  add_basis(overview, old, "Old: ");
  add_basis(overview, now, "New: ");
}

}  // namespace aieutil::html
