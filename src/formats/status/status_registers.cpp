#include "formats/status/status_registers.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/status_words.hpp"

namespace aieutil::status {
namespace {

using DescriptorFields = std::map<std::string, std::uint64_t, std::less<>>;

std::vector<std::string> words_in(std::string_view list) {
  std::vector<std::string> words;
  for (const std::string_view word : split(list, ',')) {
    if (!trim(word).empty()) words.push_back(to_lower(trim(word)));
  }
  return words;
}

std::uint32_t place_among(std::span<const std::string_view> known, std::string_view word, std::string_view what) {
  const auto found = std::ranges::find(known, to_lower(word));
  if (found != known.end()) return static_cast<std::uint32_t>(found - known.begin());
  throw Error("{} is no {}; {}", quote(word), what,
              suggest(word, std::vector<std::string>(known.begin(), known.end())));
}

std::uint32_t core_status_from(std::string_view text) {
  std::uint32_t status = 0;
  for (std::string& word : words_in(text)) {
    // The AIE-ML driver has words of its own for these two.
    if (word == "enable") word = "enabled";
    if (word == "core_processor_bus_stall") word = "processor_bus_stall";
    if (word != "disabled") status |= 1U << place_among(core_status_words, word, "status of a core");
  }
  return status;
}

/// aieutil's fields are decoded, and those of a step that the descriptor does not take are left out.
Descriptor from_our_fields(const DescriptorFields& fields) {
  const auto get = [&](const std::string& name) { return fields.contains(name) ? fields.at(name) : 0; };
  const auto step = [&](const std::string& name) -> std::optional<LockStep> {
    if (!fields.contains(name + "_id")) return std::nullopt;
    return LockStep{.lock = static_cast<std::uint8_t>(get(name + "_id")),
                    .value = static_cast<std::int8_t>(get(name + "_value"))};
  };
  Descriptor descriptor{.byte_address = get("base_address"),
                        .words = static_cast<std::uint32_t>(get("buffer_length")),
                        .acquire = step("lock_acquire"),
                        .release = step("lock_release"),
                        .valid = get("valid_bd") != 0};
  if (fields.contains("packet_id")) descriptor.packet = PacketLabel{.id = static_cast<std::uint8_t>(get("packet_id"))};
  if (fields.contains("next_bd")) descriptor.next = static_cast<std::uint8_t>(get("next_bd"));
  return descriptor;
}

/// The Linux driver gives the registers' fields as they are: addresses in words, and values without their sign.
Descriptor from_driver_fields(const DescriptorFields& fields, bool has_counting_locks) {
  const auto get = [&](const std::string& name) { return fields.contains(name) ? fields.at(name) : 0; };
  const auto byte = [&](const std::string& name) { return static_cast<std::uint8_t>(get(name)); };
  Descriptor descriptor{.words = static_cast<std::uint32_t>(get("length")), .valid = get("valid_bd") != 0};
  if (has_counting_locks) {
    const auto count = [&](const std::string& name) {
      return static_cast<std::int8_t>((byte(name) & 63) - (byte(name) & 64));
    };
    descriptor.byte_address = 4 * get("base_address");
    if (get("lock_acq_enable") != 0) descriptor.acquire = {.lock = byte("lock_id"), .value = count("lock_acq_val")};
    if (get("lock_rel_val") != 0) descriptor.release = {.lock = byte("lock_rel_id"), .value = count("lock_rel_val")};
  } else {
    const auto step = [&](const std::string& name) -> std::optional<LockStep> {
      if (get(name + "_enable_a") == 0) return std::nullopt;
      return LockStep{
          .lock = byte("lock_id"),
          .value = static_cast<std::int8_t>(get(name + "_val_enable_a") != 0 ? byte(name + "_val_a") & 1 : -1)};
    };
    descriptor.byte_address = 4 * get("base_address_a");
    ++descriptor.words;
    descriptor.acquire = step("lock_acq");
    descriptor.release = step("lock_rel");
  }
  if (get("pkt_enable") != 0) descriptor.packet = PacketLabel{.id = byte("pkt_id")};
  if (get("use_next_bd") != 0) descriptor.next = byte("next_bd_id");
  return descriptor;
}

}  // namespace

std::uint32_t number_up_to(std::uint64_t most, std::string_view text) {
  const std::optional<std::uint64_t> number = parse_unsigned(trim(text));
  if (!number || *number > most) throw Error("expected a whole number from 0 to {}, found {}", most, quote(text));
  return static_cast<std::uint32_t>(*number);
}

void StatusRegisters::begin_file(unsigned core_row_offset) {
  core_row_offset_ = core_row_offset;
  tile_.reset();
}

Tile StatusRegisters::tile() const {
  if (!tile_) throw Error("the tile's column and row are missing before this");
  return *tile_;
}

void StatusRegisters::take(const Statement& statement) {
  if (statement.topic == Topic::file || statement.topic == Topic::graph) return;
  if (statement.topic == Topic::tile) return take_place(statement);
  if (equal_ignoring_case(statement.value, "clock_gated")) gated_.insert(tile());
  if (is_gated(tile()) || equal_ignoring_case(statement.value, "not readable")) return;
  switch (statement.topic) {
    case Topic::core: return take_core(statement);
    case Topic::mm2s:
    case Topic::s2mm: return take_channel(statement);
    case Topic::locks: return take_lock(statement);
    case Topic::events: return take_events(statement);
    case Topic::descriptor: return take_descriptor(statement);
    default:
      for (unsigned fifo = 0; fifo < 2; ++fifo) {
        if (statement.name != fmt::format("counter{}", fifo)) continue;
        image_.write_field(tile(), dma_fifo_count(fifo), number_up_to(UINT16_MAX, statement.value));
      }
  }
}

void StatusRegisters::take_place(const Statement& statement) {
  if (statement.name == "kind") {
    kind_ = enum_from_name<TileKind>(statement.value).value();
    column_.reset();
    tile_.reset();
    channel_.reset();
    descriptor_.reset();
  } else if (statement.name == "column") {
    column_ = number_up_to(Geometry::most_columns - 1, statement.value);
  } else if (statement.name == "row" && column_) {
    const unsigned row = number_up_to(Geometry::most_rows - 1, statement.value);
    const Tile place = tile_at(*column_, row + (kind_ == TileKind::core ? core_row_offset_ : 0));
    if (!geometry_.contains(place) || geometry_.kind_of(place) != kind_) {
      throw Error("an {} array of {} x {} has no {} tile at {}; check --board and --design",
                  name_of(geometry_.generation), geometry_.columns, geometry_.rows, name_of(kind_), to_string(place));
    }
    tiles_.try_emplace(tile_.emplace(place));
  } else if (statement.name == "name") {
    tiles_[tile()] = statement.value;
  } else if (statement.name == "gated" && statement.value == "true") {
    gated_.insert(tile());
  }
}

void StatusRegisters::take_core(const Statement& statement) {
  if (kind_ != TileKind::core) throw Error("tile {} has no core", to_string(tile()));
  const CoreRegisters& core = core_registers_of(geometry_.generation);
  if (statement.name == "status") return image_.write(tile(), core.status, core_status_from(statement.value));
  for (const auto& [name, offset] :
       {std::pair{"program_counter", core.program_counter}, std::pair{"link_register", core.link_register},
        std::pair{"stack_pointer", core.stack_pointer}}) {
    if (statement.name == name) image_.write(tile(), offset, number_up_to(UINT32_MAX, statement.value));
  }
}

void StatusRegisters::take_channel(const Statement& statement) {
  const auto& [topic, name, value] = statement;
  const DmaDirection direction = topic == Topic::mm2s ? DmaDirection::mm2s : DmaDirection::s2mm;
  if (name == "id") channel_ = {direction, static_cast<std::uint8_t>(number_up_to(dma().channels - 1U, value))};
  if (!channel_ || channel_->direction != direction) throw Error("the channel's Id is missing before this");
  // Else the rest of its register would make it seem idle.
  channel_has_status_ = name == "channel_status" || (channel_has_status_ && name != "id");
  if (name != "id" && !channel_has_status_) throw Error("expected the channel's status, found {}", quote(name));
  const ChannelStatusFields fields = dma().status(*channel_);
  const auto set = [&](Field field, std::uint32_t number) {
    image_.write_field(tile(), {fields.offset, field}, number);
  };
  if (name == "channel_status") {
    const auto activity =
        static_cast<ChannelActivity>(place_among(channel_status_words(direction), value, "status of a channel"));
    set(fields.state, std::min(static_cast<std::uint32_t>(activity), 2U));
    set(fields.running, activity >= ChannelActivity::running ? 1 : 0);
    set(fields.stalled_on_lock, activity == ChannelActivity::waits_for_lock ? 1 : 0);
    set(fields.stalled_on_stream, activity == ChannelActivity::waits_for_stream ? 1 : 0);
  } else if (name == "queue_size") {
    set(fields.queue_size, number_up_to(fields.queue_size.get(UINT32_MAX), value));
  } else if (name == "queue_status") {
    set(fields.queue_overflow, to_lower(value).ends_with("overflow") ? 1 : 0);
  } else if (name == "current_bd") {
    set(fields.current_descriptor, number_up_to(fields.current_descriptor.get(UINT32_MAX), value));
  } else if (name == "words_written" && direction == DmaDirection::s2mm && dma().write_count_base != 0) {
    image_.write(tile(), dma().write_count(channel_->number), number_up_to(UINT32_MAX, value));
  }
}

void StatusRegisters::take_lock(const Statement& statement) {
  const RegisterField place = dma().lock_value(number_up_to(dma().locks - 1U, statement.name));
  image_.write_field(tile(), place,
                     geometry_.traits().has_counting_locks
                         ? number_up_to(place.field.get(UINT32_MAX), statement.value)
                         : place_among(flag_lock_words, statement.value, "state of a lock"));
}

void StatusRegisters::take_events(const Statement& statement) {
  for (const Module module : modules_of(kind_)) {
    if (statement.name != linux_module_name(module)) continue;
    const ModuleRegisters& registers = registers_of(geometry_.generation, module);
    for (unsigned word = 0; word < registers.event_status_words; ++word)
      image_.write(tile(), registers.event_status(word), 0);
    for (const std::string& word : words_in(statement.value)) {
      const std::uint32_t event = number_up_to(32U * registers.event_status_words - 1, word);
      image_.write_field(tile(), {registers.event_status(event / 32), bit(event % 32)}, 1);
    }
  }
}

void StatusRegisters::take_descriptor(const Statement& statement) {
  const auto& [topic, name, value] = statement;
  if (name == "bd_num") {
    descriptor_ = static_cast<std::uint8_t>(number_up_to(dma().descriptors - 1U, value));
    descriptor_fields_.clear();
    return;
  }
  if (!descriptor_) throw Error("the descriptor's number is missing before this");
  const bool is_negative = value.starts_with('-');
  const bool is_bare_address = name.starts_with("base_address") && !to_lower(value).starts_with("0x");
  const std::optional<std::uint64_t> number =
      parse_unsigned((is_bare_address ? "0x" : "") + std::string(value.substr(is_negative ? 1 : 0)));
  if (!number) throw Error("expected a number, found {}", quote(value));
  constexpr std::size_t most_fields = 64;
  if (descriptor_fields_.size() == most_fields) throw Error("a descriptor has fewer than {} fields", most_fields);
  descriptor_fields_[name] = is_negative ? 0 - *number : *number;

  // Each list ends, as far as it matters here, with one of these. What the driver says of the host's buffers is left
  // out.
  const bool is_ours = descriptor_fields_.contains("buffer_length");
  if (is_ours ? name != "valid_bd" : name != "next_bd_id" || kind_ == TileKind::interface) return;
  // aieutil lists only those in use.
  if (!image_.is_written(tile(), dma().descriptor(0, 0))) add_descriptors(tile(), {});
  const Descriptor descriptor = is_ours ? from_our_fields(descriptor_fields_)
                                        : from_driver_fields(descriptor_fields_, geometry_.traits().has_counting_locks);
  const DescriptorWords words = encode_descriptor(geometry_.generation, kind_, descriptor);
  for (unsigned word = 0; word < dma().descriptor_words; ++word)
    image_.write(tile(), dma().descriptor(*descriptor_, word), words.at(word));
}

void StatusRegisters::add_descriptors(Tile tile, const RegisterImage& configuration) {
  const DmaRegisters& registers = dma_of(geometry_.generation, geometry_.kind_of(tile));
  if (image_.is_written(tile, registers.descriptor(0, 0))) return;
  for (std::uint8_t index = 0; index < registers.descriptors; ++index) {
    for (unsigned word = 0; word < registers.descriptor_words; ++word) {
      const Offset offset = registers.descriptor(index, word);
      image_.write(tile, offset, configuration.value(tile, offset));
    }
  }
}

}  // namespace aieutil::status
