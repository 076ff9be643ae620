#include "analysis/trace/summary/findings.hpp"

#include <fmt/core.h>

#include <bit>

#include "base/text.hpp"

namespace aieutil::trace {
namespace {

/// A unit holds back at most this many packets of a run that has ended.
constexpr std::uint64_t most_leftover_packets = 2;
constexpr std::uint8_t first_overrun_state = 2;

/// The sizes that people give a trace buffer, as against the length of a file whose trailing zeros were cut.
bool is_round_size(std::uint64_t bytes) { return bytes >= 256 && (std::has_single_bit(bytes) || bytes % 4096 == 0); }

class Examiner {
 public:
  Examiner(TraceReport& report, const Evidence& evidence) : report_(report), evidence_(evidence) {}

  void examine() {
    for (std::size_t buffer = 0; buffer < evidence_.buffers.size(); ++buffer) {
      examine_fullness(buffer);
      examine_damage(buffer);
    }
    for (StreamReport& stream : report_.streams) {
      const std::size_t before = report_.findings.size();
      examine_overruns(stream);
      examine_ends(stream);
      examine_frames(stream);
      stream.complete =
          !is_damaged(stream) && !was_stopped_early(stream) && !has_loss(std::span(report_.findings).subspan(before));
    }
    examine_silence();
    if (std::ranges::any_of(report_.streams, [&](const StreamReport& stream) { return was_stopped_early(stream); })) {
      report_.findings.push_back({.kind = FindingKind::stopped_early,
                                  .message = "the trace was stopped while the graph still ran, so it lacks the rest of "
                                             "the run. Read it after the graph has ended, or record for longer"});
    }
    std::stable_sort(report_.findings.begin(), report_.findings.end(),
                     [](const Finding& left, const Finding& right) { return left.kind < right.kind; });
    report_.complete = !has_loss(report_.findings);
  }

 private:
  static bool has_loss(std::span<const Finding> findings) { return std::ranges::any_of(findings, &Finding::is_loss); }

  [[nodiscard]] std::string buffer_name(std::size_t buffer) const {
    return report_.buffers.size() == 1 ? "the trace buffer" : report_.buffers[buffer].name;
  }
  [[nodiscard]] std::string where(Position position) const {
    const std::string offset =
        fmt::format("byte offset {} (word {})", position.offset.value, position.offset.value / 4);
    return report_.buffers.size() == 1 ? offset : fmt::format("{} of {}", offset, buffer_name(position.buffer));
  }

  Finding& add(FindingKind kind, Unit unit, std::string_view message, std::optional<Position> position = {}) {
    return report_.findings.emplace_back(Finding{
        .kind = kind, .message = fmt::format("{}: {}", to_string(unit), message), .unit = unit, .position = position});
  }

  [[nodiscard]] bool is_written_to_its_end(std::size_t buffer) const {
    const BufferHealth& health = evidence_.buffers[buffer];
    return health.packets != 0 && health.end_of_packets.value == health.size_bytes;
  }

  /// The end of a run lies before its start, which runs on to the end of the buffer.
  [[nodiscard]] bool is_wrapped(const StreamHealth& health) const {
    const RunShape& first = health.first_run;
    const RunShape& last = health.last_run;
    if (health.runs < 2 || first.started || !last.started || last.stopped) return false;
    const bool apart = last.begin.offset.value - first.end.offset.value > most_leftover_packets * trace_packet_bytes &&
                       evidence_.buffers[last.end.buffer].unwritten_packets != 0;
    return first.begin.buffer == last.end.buffer && is_written_to_its_end(last.end.buffer) &&
           (first.packets > most_leftover_packets || apart);
  }

  /// Execution mode has no known Stop frame, so only the device can tell that the last run's end arrived.
  [[nodiscard]] bool was_flushed_without_stop(const StreamReport& stream) const {
    const RunShape& last = stream.health.last_run;
    return stream.mode == TraceMode::execution && stream.health.runs != 0 && !last.stopped &&
           !is_wrapped(stream.health) && stream.setup.final_state.value_or(first_overrun_state) < first_overrun_state &&
           !evidence_.recording.buffers[last.end.buffer].full.value_or(true);
  }

  /// A unit that was idle had met its own stop event.
  [[nodiscard]] bool was_stopped_early(const StreamReport& stream) const {
    return evidence_.recording.stopped_early && stream.setup.final_state != 0;
  }

  [[nodiscard]] bool is_damaged(const StreamReport& stream) const {
    const auto buffers = std::span(evidence_.buffers).subspan(stream.health.first_packet.buffer);
    const std::size_t last = std::max(stream.health.last_run.end.buffer, stream.health.first_packet.buffer);
    return std::ranges::any_of(buffers.first(last - stream.health.first_packet.buffer + 1),
                               [](const BufferHealth& health) { return health.damaged_places != 0; });
  }

  void examine_fullness(std::size_t buffer) {
    const std::optional<bool> known = evidence_.recording.buffers[buffer].full;
    const std::uint64_t bytes = evidence_.buffers[buffer].size_bytes;
    const bool cut_short = std::ranges::any_of(report_.streams, [&](const StreamReport& stream) {
      const RunShape& run = stream.health.last_run;
      return !run.stopped && run.end.buffer == buffer && !is_wrapped(stream.health);
    });
    if (!known.value_or(cut_short && is_written_to_its_end(buffer) && is_round_size(bytes))) return;
    const std::string message =
        evidence_.recording.buffers[buffer].lapped
            ? fmt::format(
                  "{} was overwritten before it was saved, after {}: all that came later is lost. Use a larger "
                  "buffer or a shorter buffer_offload_interval_us, or trace fewer events",
                  buffer_name(buffer), format_bytes(bytes))
            : fmt::format("{} {} ({}): all that came later is lost. Use a larger buffer or trace fewer events",
                          buffer_name(buffer), known ? "is full" : "is written to its end, so it seems full",
                          format_bytes(bytes));
    report_.findings.push_back({.kind = FindingKind::buffer_full,
                                .message = message,
                                .position = Position{.buffer = buffer, .offset = ByteOffset{bytes}}});
  }

  static std::string describe(const Damage& damage) {
    if (damage.text)
      return fmt::format("line {} is {}, not a 32-bit word", damage.text->line, quote(damage.text->text));
    if (damage.kind == Damage::Kind::no_header) return fmt::format("{:08x} is not a packet header", damage.first_word);
    return damage.kind == Damage::Kind::short_packet ? "words are missing from the packet" : "the packet is cut short";
  }

  void examine_damage(std::size_t buffer) {
    const BufferHealth& health = evidence_.buffers[buffer];
    for (const Damage& damage : health.damage) {
      const Position position{.buffer = buffer, .offset = damage.offset};
      std::string message = fmt::format("at {}: {}", where(position), describe(damage));
      if (damage.words_skipped != 0) {
        message += fmt::format(". Skipped {}; a stream that lost frames here has its later events too early",
                               count_of(damage.words_skipped, "word"));
      }
      report_.findings.push_back({.kind = FindingKind::bad_packet, .message = message, .position = position});
    }
    if (health.damaged_places == health.damage.size()) return;
    report_.findings.push_back(
        {.kind = FindingKind::bad_packet,
         .message = fmt::format("{} is damaged in {}; {} were skipped in all", buffer_name(buffer),
                                count_of(health.damaged_places - health.damage.size(), "more place"),
                                count_of(health.words_skipped, "word"))});
  }

  void examine_overruns(const StreamReport& stream) {
    constexpr std::string_view advice = "Events came faster than the unit could send them: trace fewer or quieter ones";
    const StreamHealth& health = stream.health;
    if (health.overruns == 0) {
      if (stream.setup.final_state.value_or(0) < first_overrun_state) return;
      add(FindingKind::overrun, stream.unit,
          "the unit was in overrun when it was stopped, so its last events are lost: it could not send its packets");
      return;
    }
    const std::optional<Cycles> lost = stream.lost_cycles();
    const std::string amount =
        lost ? fmt::format("{}{}", health.unmeasured_overruns != 0 ? "at least " : "", count_of(lost->value, "cycle"))
             : "an unknown number of cycles";
    add(FindingKind::overrun, stream.unit,
        fmt::format("{} lost {}. {}", count_of(health.overruns, "overrun"), amount, advice), health.first_overrun);
  }

  void examine_ends(const StreamReport& stream) {
    const StreamHealth& health = stream.health;
    const RunShape& first = health.first_run;
    std::uint64_t without_start = health.runs_without_start;
    std::uint64_t without_stop = health.runs_without_stop;
    if (is_wrapped(health)) {
      add(FindingKind::wrapped, stream.unit,
          fmt::format("the buffer wrapped: a run starts at {} and goes on at the buffer's start. Its two parts are "
                      "counted as two runs, and what lay between may have been overwritten",
                      where(health.last_run.begin)),
          health.last_run.begin);
      --without_start;
      --without_stop;
    } else if (health.runs > 1 && !first.started && first.stopped && first.packets <= most_leftover_packets) {
      add(FindingKind::leftover, stream.unit,
          fmt::format("the stream opens with the tail of an earlier run ({}); {}", count_of(first.packets, "packet"),
                      first.has_events ? "its events are in the counts" : "it holds no event and changes no figure"),
          first.begin)
          .is_harmless = !first.has_events;
      --without_start;
    }
    if (was_flushed_without_stop(stream)) {
      report_.notes.push_back(fmt::format(
          "{}: execution mode has no known Stop frame; the unit was stopped and flushed, so its end is taken as whole",
          to_string(stream.unit)));
      --without_stop;
    }
    const auto in_runs = [&](std::uint64_t count) {
      return health.runs == 1 ? "" : fmt::format(" in {} of {}", format_count(count), count_of(health.runs, "run"));
    };
    if (without_start != 0) {
      add(FindingKind::no_start, stream.unit,
          fmt::format("no Start frame{}: the beginning is lost, and cycles count from the first frame that is there",
                      in_runs(without_start)));
    }
    if (without_stop != 0) {
      add(FindingKind::no_stop, stream.unit,
          fmt::format("no Stop frame{}: the end may be lost, so the figures are lower bounds. Stop and flush the "
                      "unit before reading its buffer",
                      in_runs(without_stop)));
    }
    if (health.runs == 0) add(FindingKind::silent_unit, stream.unit, "its packets hold nothing but padding");
  }

  void examine_frames(const StreamReport& stream) {
    const std::optional<UndecodedWord>& first = stream.health.first_undecoded;
    if (!first) return;
    add(FindingKind::undecoded, stream.unit,
        fmt::format("{} could not be decoded in {} mode; the first is {:08x} at {}. Decoding went on at the next word",
                    count_of(stream.health.undecoded_words, "word"), name_of(first->mode), first->word,
                    where(first->position)),
        first->position);
  }

  static std::string_view explain_silence(std::optional<std::uint8_t> state) {
    if (!state) return "Check its start event, its route and its packet id";
    if (*state == 0) return "It was idle: its start event never fired";
    if (*state < first_overrun_state) return "It was running: its packets did not reach the buffer";
    return "It was in overrun: its route is blocked or the buffer was full";
  }

  void examine_silence() {
    bool expected = false;
    for (const auto& [unit, setup] : evidence_.units.configured()) {
      if (!evidence_.tiles.admits(unit.tile) || evidence_.seen.contains(unit)) continue;
      add(FindingKind::silent_unit, unit,
          fmt::format("configured, but sent nothing. {}", explain_silence(setup.final_state)));
      expected = true;
    }
    if (expected || !report_.streams.empty()) return;
    report_.findings.push_back(
        {.kind = FindingKind::silent_unit,
         .message =
             evidence_.seen.empty()
                 ? "the trace is empty: no unit sent a packet. Check the start event, the route and the buffer"
                 : fmt::format("no tile that --tile names sent anything; the trace has {}, the first being {}",
                               count_of(evidence_.seen.size(), "unit"), to_string(evidence_.seen.begin()->first))});
  }

  TraceReport& report_;
  const Evidence& evidence_;
};

}  // namespace

void add_findings(TraceReport& report, const Evidence& evidence) { Examiner(report, evidence).examine(); }

}  // namespace aieutil::trace
