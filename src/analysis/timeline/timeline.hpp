#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "arch/coordinates.hpp"
#include "base/enum_names.hpp"
#include "base/units.hpp"

namespace aieutil::timeline {

/// The clock that a group's times are read from.
enum class Domain : std::uint8_t { tile, host };
/// A reading of that clock: cycles of the capture's reference timer, or the host's nanoseconds.
using Tick = Quantity<struct TickTag, std::int64_t>;

/// The end of an unobserved stretch that never ends.
constexpr Tick end_of_time{INT64_MAX};

/// One moment on both clocks.
struct HostLink {
  Tick tile;
  Tick host;
  /// The tile clock as the host's clock measures it, which takes in their drift. Replaces the nominal rate.
  std::optional<Megahertz> measured_rate;
};

/// How ticks become time. With no clock, one cycle is one unit; with no link, each domain starts at 0.
/// The output says so in both cases.
struct TimeBase {
  std::optional<Clock> clock;
  std::optional<HostLink> link;
};

using GroupId = Strong<struct GroupIdTag, std::uint32_t>;
using TrackId = Strong<struct TrackIdTag, std::uint32_t>;

enum class TrackKind : std::uint8_t { spans, instants, counter };
/// What a track's spans stand for. `wait` is a core that waits for another, which a memory stall is not.
enum class TrackRole : std::uint8_t { other, region, call, wait, lost };

constexpr auto enum_names(TrackRole /*tag*/) {
  return std::to_array<std::string_view>({"event", "region", "call", "wait", "lost"});
}

/// A heading in the viewer: a trace unit, a tile or a host process.
struct Group {
  std::string name;
  Domain domain = Domain::tile;
  std::optional<Tile> tile;
  std::optional<Module> module;
  /// The kernel or buffer on the tile; empty if unknown.
  std::string kernel;
  /// For a trace of one run: where `--cycles` counts from.
  std::optional<Tick> cycle_zero;
};

/// A row in the viewer.
struct Track {
  GroupId group;
  std::string name;
  TrackKind kind = TrackKind::spans;
  /// Shown after the name in the row's title, but not in its intervals: the port that an event watches.
  std::string detail;
  TrackRole role = TrackRole::other;

  [[nodiscard]] std::string title() const { return detail.empty() ? name : name + " (" + detail + ")"; }
};

/// All that must be known before the first event.
class Outline {
 public:
  /// `first` is no later than any event of the group. The axis starts at the earliest of these.
  GroupId add_group(Group group, Tick first);
  TrackId add_track(Track track);
  /// A sentence for the file's header.
  void add_note(std::string note) { notes_.push_back(std::move(note)); }

  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  /// Nothing if no group is in that domain.
  [[nodiscard]] std::optional<Tick> first(Domain domain) const { return first_.at(static_cast<std::size_t>(domain)); }

 private:
  std::vector<Group> groups_;
  std::vector<Track> tracks_;
  std::vector<std::string> notes_;
  std::array<std::optional<Tick>, 2> first_;
};

/// Shown beside an event. VCD has no place for it.
struct Argument {
  std::string_view name;
  std::variant<std::int64_t, std::string_view> value;
};
using Arguments = std::span<const Argument>;

/// From `begin` up to but not including `end`.
struct Stretch {
  Tick begin;
  Tick end;
};

/// A span in the tile domain that is named as its track is, with the arguments "cycle" and "cycles" (its length).
struct Interval {
  TrackId track;
  Stretch stretch;
  /// Its first cycle, as reports count it.
  Cycles cycle;
};

/// Takes events. Tracks may be mixed in any order. The spans of one track must nest or be disjoint, and where two
/// touch or begin together the earlier or outer one must come first.
class Sink {
 public:
  virtual ~Sink() = default;
  /// The quick way to write millions of spans.
  virtual void intervals(std::span<const Interval> intervals) = 0;
  virtual void span(TrackId track, Stretch stretch, std::string_view name, Arguments arguments) = 0;
  virtual void instant(TrackId track, Tick time, std::string_view name, Arguments arguments) = 0;
  /// Holds until the next. A value that is not finite is left out.
  virtual void counter(TrackId track, Tick time, double value) = 0;
  /// Nothing is known of a group's spans here: VCD shows `x` where it would show 0. Where data was lost, also put a
  /// span on a track of its own, which every format shows.
  virtual void unobserved(GroupId /*group*/, Stretch /*stretch*/) {}
};

class Digest;

/// Something that has events to show: a trace, host spans, counters.
class TimelineSource {
 public:
  virtual ~TimelineSource() = default;
  /// Called once, before `emit`.
  virtual void declare(Outline& outline) = 0;
  virtual void emit(Sink& sink) = 0;
  /// In place of `emit`, which it calls unless the source knows a quicker way.
  virtual void fill(Digest& digest);
};

}  // namespace aieutil::timeline
