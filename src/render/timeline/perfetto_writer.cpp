// Perfetto's TrackEvent protobuf. The field numbers are those of its perfetto_trace.proto.
#include <cmath>

#include "base/text.hpp"
#include "render/timeline/writer.hpp"

namespace aieutil::timeline {
namespace {

namespace trace_field {
constexpr unsigned packet = 1;
}
namespace packet_field {
constexpr unsigned timestamp = 8, sequence_id = 10, event = 11, interned = 12, flags = 13, track = 60;
}
namespace track_field {
constexpr unsigned uuid = 1, name = 2, parent = 5, counter = 8, ordering = 11, rank = 12;
}
namespace event_field {
constexpr unsigned annotation = 4, type = 9, name_id = 10, track = 11, name = 23, value = 44;
}
namespace annotation_field {
constexpr unsigned name_id = 1, unsigned_value = 3, signed_value = 4, text = 6, name = 10;
}
namespace interned_field {
constexpr unsigned event_name = 2, annotation_name = 3, id = 1, name = 2;
}

enum WireType : unsigned { varint_wire = 0, fixed64_wire = 1, bytes_wire = 2 };
enum EventType : unsigned { slice_begin = 1, slice_end = 2, instant_event = 3, counter_event = 4 };
enum SequenceFlag : unsigned { state_cleared = 1, needs_state = 2 };
enum AnnotationName : unsigned { cycle_annotation = 1, cycles_annotation = 2 };
constexpr unsigned only_sequence = 1;
constexpr unsigned explicit_order = 3;

inline char* put_varint(char* out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) *out++ = static_cast<char>(number | 0x80);
  *out = static_cast<char>(number);
  return out + 1;
}

inline char* put_number(char* out, unsigned field, std::uint64_t number) {
  return put_varint(put_varint(out, field << 3 | varint_wire), number);
}

/// Writes numbers that mostly share all but their last 14 bits with the one before.
class NearbyVarints {
 public:
  char* put(char* out, std::uint64_t number) {
    if (number >> 14 == 0) return put_varint(out, number);
    const auto low = static_cast<std::uint16_t>((number & 0x7F) | (number << 1 & 0x7F00) | 0x8080);
    std::memcpy(out, &low, sizeof low);
    return high_.put(out + sizeof low, number >> 14);
  }

 private:
  RememberedNumber<put_varint> high_;
};

constexpr char key_of(unsigned field, WireType wire = varint_wire) { return static_cast<char>(field << 3 | wire); }

template <std::size_t Count>
char* put_bytes(char* out, const std::array<char, Count>& bytes) {
  return put(out, {bytes.data(), Count});
}

/// Fills in the length of a nested message of under 128 bytes, whose key is at `start`.
inline char* close_short(char* start, char* end) {
  start[1] = static_cast<char>(end - start - 2);
  return end;
}

/// Writes the two packets of an interval from fixed pieces, in which a 0 stands for a length.
class IntervalEncoder {
 public:
  static constexpr std::size_t room = 192;

  char* put(char* out, const Interval& interval, const Scale& scale, std::uint64_t track) {
    char* packet = out;
    out = times_.put(put_bytes(out, packet_opening), scale(interval.stretch.begin));
    char* event = put_bytes(out, std::to_array<char>({key_of(packet_field::sequence_id), only_sequence,
                                                      key_of(packet_field::flags), needs_state}));
    out = put_number(put_varint(put_bytes(event, event_opening(slice_begin)), track), event_field::name_id, track);
    out = close_short(out, cycles_.put(put_bytes(out, annotation_opening(cycle_annotation)), interval.cycle.value));
    out = close_short(out,
                      put_varint(put_bytes(out, annotation_opening(cycles_annotation)), length_of(interval.stretch)));
    packet = close_short(packet, close_short(event, out));

    out = times_.put(put_bytes(packet, packet_opening), scale(interval.stretch.end));
    event = put_bytes(out, std::to_array<char>({key_of(packet_field::sequence_id), only_sequence}));
    return close_short(packet, close_short(event, put_varint(put_bytes(event, event_opening(slice_end)), track)));
  }

 private:
  static constexpr std::array<char, 3> packet_opening{key_of(trace_field::packet, bytes_wire), 0,
                                                      key_of(packet_field::timestamp)};
  static constexpr std::array<char, 5> event_opening(EventType type) {
    return {key_of(packet_field::event, bytes_wire), 0, key_of(event_field::type), static_cast<char>(type),
            key_of(event_field::track)};
  }
  static constexpr std::array<char, 5> annotation_opening(AnnotationName name) {
    return {key_of(event_field::annotation, bytes_wire), 0, key_of(annotation_field::name_id), static_cast<char>(name),
            key_of(annotation_field::unsigned_value)};
  }

  NearbyVarints times_;
  NearbyVarints cycles_;
};

/// A message of any length.
class Message {
 public:
  Message& number(unsigned field, std::uint64_t value) { return varint(field << 3 | varint_wire).varint(value); }
  Message& text(unsigned field, std::string_view value) { return bytes(field, printable(value)); }
  Message& message(unsigned field, const Message& value) { return bytes(field, value.bytes_); }
  Message& real(unsigned field, double value) {
    const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
    varint(field << 3 | fixed64_wire).bytes_.append(bytes.data(), bytes.size());
    return *this;
  }
  [[nodiscard]] std::string_view encoded() const { return bytes_; }

 private:
  Message& varint(std::uint64_t value) {
    std::array<char, 10> bytes{};
    bytes_.append(bytes.data(), put_varint(bytes.data(), value));
    return *this;
  }
  Message& bytes(unsigned field, std::string_view value) {
    varint(field << 3 | bytes_wire).varint(value.size()).bytes_ += value;
    return *this;
  }

  std::string bytes_;
};

class PerfettoWriter final : public Writer {
 public:
  explicit PerfettoWriter(const Document& document) : document_(document) {
    intern_names();
    write_notes();
    const Outline& outline = document.outline;
    for (std::uint32_t index = 0; index < outline.groups().size(); ++index) {
      describe(uuid_of(GroupId{index}), outline.groups()[index].name,
               Message().number(track_field::ordering, explicit_order));
    }
    for (std::uint32_t index = 0; index < outline.tracks().size(); ++index) {
      const Track& track = outline.tracks()[index];
      Message details;
      details.number(track_field::parent, uuid_of(track.group)).number(track_field::rank, index);
      if (track.kind == TrackKind::counter) details.message(track_field::counter, {});
      describe(uuid_of(TrackId{index}), track.title(), details);
      scales_.push_back(document.scale(track.group, 1));
    }
  }

  [[gnu::flatten]] void intervals(std::span<const Interval> intervals) override {
    IntervalEncoder encoder;
    document_.bytes.append_each(intervals, IntervalEncoder::room, [&](char* out, const Interval interval) {
      return encoder.put(out, interval, Scale(scales_[interval.track.value]), uuid_of(interval.track));
    });
  }

  void span(TrackId track, Stretch stretch, std::string_view name, Arguments arguments) override {
    write_event(track, stretch.begin, slice_begin, named(name, arguments));
    write_event(track, std::max(stretch.begin, stretch.end), slice_end, {});
  }
  void instant(TrackId track, Tick time, std::string_view name, Arguments arguments) override {
    write_event(track, time, instant_event, named(name, arguments));
  }
  void counter(TrackId track, Tick time, double value) override {
    if (std::isfinite(value)) write_event(track, time, counter_event, Message().real(event_field::value, value));
  }
  void finish() override {}

 private:
  /// A track's uuid is also the id of its name. Tracks get the small numbers, which are the shortest to write.
  static std::uint64_t uuid_of(TrackId track) { return std::uint64_t{track.value} + 1; }
  [[nodiscard]] std::uint64_t notes_uuid() const { return document_.outline.tracks().size() + 1; }
  [[nodiscard]] std::uint64_t uuid_of(GroupId group) const { return notes_uuid() + 1 + group.value; }

  static Message named(std::string_view name, Arguments arguments) {
    Message event;
    event.text(event_field::name, name);
    for (const Argument& argument : arguments) {
      Message annotation;
      annotation.text(annotation_field::name, argument.name);
      if (const auto* number = std::get_if<std::int64_t>(&argument.value)) {
        annotation.number(annotation_field::signed_value, static_cast<std::uint64_t>(*number));
      } else {
        annotation.text(annotation_field::text, std::get<std::string_view>(argument.value));
      }
      event.message(event_field::annotation, annotation);
    }
    return event;
  }

  void intern_names() {
    Message names;
    const auto intern = [&](unsigned table, std::uint64_t id, std::string_view name) {
      names.message(table, Message().number(interned_field::id, id).text(interned_field::name, name));
    };
    intern(interned_field::annotation_name, cycle_annotation, "cycle");
    intern(interned_field::annotation_name, cycles_annotation, "cycles");
    for (TrackId track; track.value < document_.outline.tracks().size(); ++track.value) {
      intern(interned_field::event_name, uuid_of(track), document_.track(track).name);
    }
    write_packet(Message().number(packet_field::flags, state_cleared).message(packet_field::interned, names));
  }

  /// The format has no header, so notes are instants on a track of their own.
  void write_notes() {
    describe(notes_uuid(), document_.axis.counts_cycles() ? "Notes (no clock: 1 ns = 1 cycle)" : "Notes", {});
    for (const std::string& note : document_.axis.notes()) write_event(notes_uuid(), 0, instant_event, named(note, {}));
  }

  void describe(std::uint64_t uuid, std::string_view name, Message details) {
    details.number(track_field::uuid, uuid).text(track_field::name, name);
    write_packet(Message().message(packet_field::track, details));
  }

  void write_event(TrackId track, Tick time, EventType type, Message event) {
    write_event(uuid_of(track), scales_.at(track.value)(time), type, std::move(event));
  }
  void write_event(std::uint64_t uuid, std::uint64_t time, EventType type, Message event) {
    event.number(event_field::type, type).number(event_field::track, uuid);
    write_packet(Message().number(packet_field::timestamp, time).message(packet_field::event, event));
  }
  void write_packet(Message packet) {
    packet.number(packet_field::sequence_id, only_sequence);
    document_.bytes.append(Message().message(trace_field::packet, packet).encoded());
  }

  Document document_;
  std::vector<Scale> scales_;
};

}  // namespace

std::unique_ptr<Writer> perfetto_writer(const Document& document) { return std::make_unique<PerfettoWriter>(document); }

}  // namespace aieutil::timeline
