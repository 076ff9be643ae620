// A value change dump (IEEE 1364): a group is a scope, and a track is a wire, an event or a real.
#include <fmt/core.h>

#include <cmath>
#include <set>

#include "base/text.hpp"
#include "render/timeline/change_sorter.hpp"
#include "render/timeline/writer.hpp"

namespace aieutil::timeline {
namespace {

/// Letters and digits, with one underscore for each run of anything else; numbered if `taken` has it already.
std::string vcd_name(std::string_view text, std::set<std::string>& taken) {
  std::string base;
  for (const char letter : text) {
    const bool kept = (letter >= '0' && letter <= '9') || ((letter | ' ') >= 'a' && (letter | ' ') <= 'z');
    if (kept) base += letter;
    if (!kept && !base.empty() && base.back() != '_') base += '_';
  }
  if (base.ends_with('_')) base.pop_back();
  if (base.empty() || base.front() <= '9') base.insert(0, "_");
  std::string name = base;
  for (std::size_t number = taken.size(); !taken.insert(name).second; ++number) {
    name = fmt::format("{}_{}", base, number);
  }
  return name;
}

/// Leaves out '!' to '$': readers take some of those for the start of a time or a keyword.
std::string vcd_code(std::size_t index) {
  constexpr std::size_t letters = '~' - '%' + 1;
  std::string code;
  do {
    code += static_cast<char>('%' + index % letters);
    index /= letters;
  } while (index != 0);
  return code;
}

class VcdWriter final : public Writer {
 public:
  explicit VcdWriter(const Document& document)
      : document_(document), units_per_nanosecond_(document.axis.counts_cycles() ? 1 : 1000) {
    scopes_.resize(document.outline.groups().size());
    for (const Track& track : document.outline.tracks()) {
      scopes_.at(track.group.value).signals.push_back(static_cast<std::uint32_t>(signals_.size()));
      signals_.push_back({.code = vcd_code(signals_.size()),
                          .kind = track.kind,
                          .group = track.group,
                          .scale = document.scale(track.group, units_per_nanosecond_)});
      if (track.kind == TrackKind::spans) touch(static_cast<std::uint32_t>(signals_.size() - 1));
    }
    write_header();
  }

  void intervals(std::span<const Interval> intervals) override {
    for (const Interval& interval : intervals) span(interval.track, interval.stretch, {}, {});
  }

  void span(TrackId track, Stretch stretch, std::string_view /*name*/, Arguments /*arguments*/) override {
    const Scale& scale = signals_.at(track.value).scale;
    const std::uint64_t begin = scale(stretch.begin);
    changes_.add({.time = begin, .target = track.value, .kind = Change::Kind::rise});
    // A pulse of no length would not show.
    changes_.add({.time = std::max(scale(stretch.end), begin + 1), .target = track.value, .kind = Change::Kind::fall});
  }

  void instant(TrackId track, Tick time, std::string_view name, Arguments arguments) override {
    const Signal& signal = signals_.at(track.value);
    if (signal.kind == TrackKind::spans) return span(track, {.begin = time, .end = time}, name, arguments);
    changes_.add({.time = signal.scale(time), .target = track.value, .kind = Change::Kind::fire});
  }

  void counter(TrackId track, Tick time, double value) override {
    if (!std::isfinite(value)) return;
    changes_.add({.time = signals_.at(track.value).scale(time),
                  .target = track.value,
                  .kind = Change::Kind::take_value,
                  .value = value});
  }

  void unobserved(GroupId group, Stretch stretch) override {
    if (stretch.end <= stretch.begin) return;
    const Scale scale = document_.scale(group, units_per_nanosecond_);
    changes_.add({.time = scale(stretch.begin), .target = group.value, .kind = Change::Kind::lose_sight});
    if (stretch.end == end_of_time) return;
    changes_.add({.time = scale(stretch.end), .target = group.value, .kind = Change::Kind::regain_sight});
  }

  void finish() override {
    document_.bytes.append("#0\n$dumpvars\n");
    changes_.drain([this](std::span<const Change> changes) {
      for (const Change& change : changes) {
        if (change.time != now_) advance_to(change.time);
        apply(change);
      }
    });
    // One more time gives the last values a length.
    advance_to(now_ + 1);
    write_time();
  }

 private:
  struct Signal {
    std::string code;
    TrackKind kind = TrackKind::spans;
    GroupId group;
    Scale scale;
    std::int64_t open_spans = 0;
    char shown = '?';
    bool touched = false;
  };
  struct Scope {
    std::vector<std::uint32_t> signals;
    std::int64_t unobserved = 0;
  };

  void write_header() {
    constexpr auto declarations = std::to_array<std::string_view>({"wire 1", "event 1", "real 64"});
    ByteBuffer& bytes = document_.bytes;
    bytes.append("$version aieutil $end\n");
    for (const std::string& note : document_.axis.notes()) {
      std::string safe = printable(note);
      std::replace(safe.begin(), safe.end(), '$', '_');
      bytes.append(fmt::format("$comment {} $end\n", safe));
    }
    bytes.append(fmt::format("$timescale 1 {} $end\n", document_.axis.counts_cycles() ? "ns" : "ps"));
    std::set<std::string> scope_names;
    for (std::size_t group = 0; group < scopes_.size(); ++group) {
      bytes.append(
          fmt::format("$scope module {} $end\n", vcd_name(document_.outline.groups()[group].name, scope_names)));
      std::set<std::string> names;
      for (const std::uint32_t index : scopes_[group].signals) {
        const Track& track = document_.track(TrackId{index});
        bytes.append(fmt::format("$var {} {} {} $end\n", declarations.at(static_cast<std::size_t>(track.kind)),
                                 signals_[index].code,
                                 vcd_name(names.contains(track.name) ? track.title() : track.name, names)));
      }
      bytes.append("$upscope $end\n");
    }
    bytes.append("$enddefinitions $end\n");
  }

  void apply(const Change& change) {
    switch (change.kind) {
      case Change::Kind::rise:
      case Change::Kind::fall:
        signals_[change.target].open_spans += change.kind == Change::Kind::rise ? 1 : -1;
        return touch(change.target);
      case Change::Kind::fire: return write_value("1", signals_[change.target]);
      case Change::Kind::take_value: return write_value(fmt::format("r{} ", change.value), signals_[change.target]);
      case Change::Kind::lose_sight:
      case Change::Kind::regain_sight:
        scopes_[change.target].unobserved += change.kind == Change::Kind::lose_sight ? 1 : -1;
        for (const std::uint32_t index : scopes_[change.target].signals) {
          if (signals_[index].kind == TrackKind::spans) touch(index);
        }
    }
  }

  void touch(std::uint32_t index) {
    if (!std::exchange(signals_[index].touched, true)) touched_.push_back(index);
  }

  /// Wires are written when their time is over, so that each has one value at a time.
  void advance_to(std::uint64_t time) {
    for (const std::uint32_t index : touched_) {
      Signal& signal = signals_[index];
      const char at_rest = scopes_[signal.group.value].unobserved > 0 ? 'x' : '0';
      const char level = signal.open_spans > 0 ? '1' : at_rest;
      if (std::exchange(signal.shown, level) != level) write_value({&level, 1}, signal);
      signal.touched = false;
    }
    touched_.clear();
    if (now_ == 0) document_.bytes.append("$end\n");
    now_ = time;
  }

  void write_time() {
    if (std::exchange(written_time_, now_) == now_) return;
    document_.bytes.keep(put(put_decimal(put(document_.bytes.room(2 + decimal_room), "#"), now_), "\n"));
  }

  void write_value(std::string_view value, const Signal& signal) {
    write_time();
    char* const out = document_.bytes.room(value.size() + signal.code.size() + 1);
    document_.bytes.keep(put(put(put(out, value), signal.code), "\n"));
  }

  Document document_;
  double units_per_nanosecond_;
  std::vector<Scope> scopes_;
  std::vector<Signal> signals_;
  std::vector<std::uint32_t> touched_;
  ChangeSorter changes_;
  std::uint64_t now_ = 0;
  std::uint64_t written_time_ = 0;
};

}  // namespace

std::unique_ptr<Writer> vcd_writer(const Document& document) { return std::make_unique<VcdWriter>(document); }

}  // namespace aieutil::timeline
