#include "array/descriptor.hpp"

#include <bit>

namespace aieutil {
namespace {

struct WordField {
  std::uint8_t word = 0;
  Field field;
};

constexpr WordField in_word(unsigned word, unsigned lsb, unsigned width = 1) {
  return {.word = static_cast<std::uint8_t>(word), .field = bits(lsb, width)};
}

struct LockStepLayout {
  WordField enable;
  WordField lock;
  WordField value;
  /// First generation only.
  WordField use_value;
};

struct DescriptorLayout {
  WordField address_low;
  std::uint8_t address_shift = 2;
  WordField address_high;
  WordField length;
  std::uint8_t length_bias = 0;
  LockStepLayout acquire;
  LockStepLayout release;
  WordField use_packet, packet_id, packet_type;
  WordField use_next, next;
  WordField stream_id, burst, quality_of_service, cache, secure;
  WordField suppress_tlast;
  WordField valid;
};

// clang-format off
// By `TileKind`.
constexpr std::array<DescriptorLayout, 3> aie_descriptors{{
    {.address_low = in_word(0, 0, 13), .length = in_word(6, 0, 13), .length_bias = 1,
     .acquire = {.enable = in_word(0, 18), .lock = in_word(0, 22, 4), .value = in_word(0, 17),
                 .use_value = in_word(0, 16)},
     .release = {.enable = in_word(0, 21), .lock = in_word(0, 22, 4), .value = in_word(0, 20),
                 .use_value = in_word(0, 19)},
     .use_packet = in_word(6, 27), .packet_id = in_word(4, 0, 5), .packet_type = in_word(4, 12, 3),
     .use_next = in_word(6, 17), .next = in_word(6, 13, 4), .valid = in_word(6, 31)},
    {},
    {.address_low = in_word(0, 0, 32), .address_shift = 0, .address_high = in_word(2, 16, 16),
     .length = in_word(1, 0, 32),
     .acquire = {.enable = in_word(2, 3), .lock = in_word(2, 7, 4), .value = in_word(2, 2), .use_value = in_word(2, 1)},
     .release = {.enable = in_word(2, 6), .lock = in_word(2, 7, 4), .value = in_word(2, 5), .use_value = in_word(2, 4)},
     .use_packet = in_word(4, 31), .packet_id = in_word(4, 0, 5), .packet_type = in_word(4, 12, 3),
     .use_next = in_word(2, 15), .next = in_word(2, 11, 4),
     .stream_id = in_word(3, 28, 4), .burst = in_word(3, 9, 2), .quality_of_service = in_word(3, 5, 4),
     .cache = in_word(3, 0, 4), .secure = in_word(3, 4), .valid = in_word(2, 0)},
}};
constexpr std::array<DescriptorLayout, 3> later_descriptors{{
    {.address_low = in_word(0, 14, 14), .length = in_word(0, 0, 14),
     .acquire = {.enable = in_word(5, 12), .lock = in_word(5, 0, 4), .value = in_word(5, 5, 7)},
     .release = {.lock = in_word(5, 13, 4), .value = in_word(5, 18, 7)},
     .use_packet = in_word(1, 30), .packet_id = in_word(1, 19, 5), .packet_type = in_word(1, 16, 3),
     .use_next = in_word(5, 26), .next = in_word(5, 27, 4), .suppress_tlast = in_word(5, 31), .valid = in_word(5, 25)},
    {.address_low = in_word(1, 0, 19), .length = in_word(0, 0, 17),
     .acquire = {.enable = in_word(7, 15), .lock = in_word(7, 0, 8), .value = in_word(7, 8, 7)},
     .release = {.lock = in_word(7, 16, 8), .value = in_word(7, 24, 7)},
     .use_packet = in_word(0, 31), .packet_id = in_word(0, 23, 5), .packet_type = in_word(0, 28, 3),
     .use_next = in_word(1, 19), .next = in_word(1, 20, 6), .suppress_tlast = in_word(2, 31), .valid = in_word(7, 31)},
    {.address_low = in_word(1, 2, 30), .address_high = in_word(2, 0, 16), .length = in_word(0, 0, 32),
     .acquire = {.enable = in_word(7, 12), .lock = in_word(7, 0, 4), .value = in_word(7, 5, 7)},
     .release = {.lock = in_word(7, 13, 4), .value = in_word(7, 18, 7)},
     .use_packet = in_word(2, 30), .packet_id = in_word(2, 19, 5), .packet_type = in_word(2, 16, 3),
     .use_next = in_word(7, 26), .next = in_word(7, 27, 4),
     .stream_id = in_word(5, 28, 4), .burst = in_word(4, 30, 2), .quality_of_service = in_word(5, 20, 4),
     .cache = in_word(5, 24, 4), .secure = in_word(3, 30), .suppress_tlast = in_word(7, 31), .valid = in_word(7, 25)},
}};
// clang-format on

const DescriptorLayout& descriptor_layout(Generation generation, TileKind kind) {
  return by_generation(generation, aie_descriptors, later_descriptors, later_descriptors, later_descriptors)
      .at(static_cast<std::size_t>(kind));
}

void put_field(DescriptorWords& words, WordField place, std::uint64_t value) {
  words.at(place.word) |= place.field.put(static_cast<std::uint32_t>(value));
}

template <typename Value = std::uint8_t>
Value get_field(const DescriptorWords& words, WordField place) {
  return static_cast<Value>(place.field.get(words.at(place.word)));
}

void put_lock_step(DescriptorWords& words, const LockStepLayout& layout, const std::optional<LockStep>& step) {
  if (!step) return;
  put_field(words, layout.enable, 1);
  put_field(words, layout.lock, step->lock);
  if (layout.use_value.field.width != 0 && step->value == -1) return;
  put_field(words, layout.use_value, 1);
  put_field(words, layout.value, static_cast<std::uint8_t>(step->value));
}

std::optional<LockStep> get_lock_step(const DescriptorWords& words, const LockStepLayout& layout) {
  int value = get_field(words, layout.value);
  // Where a release has no enable bit, adding 0 stands for none.
  if (layout.enable.field.width == 0 ? value == 0 : !get_field<bool>(words, layout.enable)) return std::nullopt;
  if (layout.use_value.field.width != 0 && !get_field<bool>(words, layout.use_value)) value = -1;
  if (value >= 64) value -= 128;  // Seven bits, signed.
  return LockStep{.lock = get_field(words, layout.lock), .value = static_cast<std::int8_t>(value)};
}

}  // namespace

DescriptorWords encode_descriptor(Generation generation, TileKind kind, const Descriptor& descriptor) {
  const DescriptorLayout& layout = descriptor_layout(generation, kind);
  DescriptorWords words{};
  put_field(words, layout.address_low, descriptor.byte_address >> layout.address_shift);
  put_field(words, layout.address_high, descriptor.byte_address >> 32);
  put_field(words, layout.length, descriptor.words - layout.length_bias);
  put_lock_step(words, layout.acquire, descriptor.acquire);
  put_lock_step(words, layout.release, descriptor.release);
  if (descriptor.packet) {
    put_field(words, layout.use_packet, 1);
    put_field(words, layout.packet_id, descriptor.packet->id);
    put_field(words, layout.packet_type, descriptor.packet->type);
  }
  put_field(words, layout.use_next, descriptor.next.has_value());
  put_field(words, layout.next, descriptor.next.value_or(0));
  put_field(words, layout.stream_id, descriptor.bus.stream_id);
  put_field(words, layout.burst, static_cast<unsigned>(std::bit_width(descriptor.bus.burst_beats / 8U)));
  put_field(words, layout.quality_of_service, descriptor.bus.quality_of_service);
  put_field(words, layout.cache, descriptor.bus.cache);
  put_field(words, layout.secure, descriptor.bus.secure);
  put_field(words, layout.suppress_tlast, descriptor.suppress_tlast);
  put_field(words, layout.valid, descriptor.valid);
  return words;
}

Descriptor decode_descriptor(Generation generation, TileKind kind, const DescriptorWords& words) {
  const DescriptorLayout& layout = descriptor_layout(generation, kind);
  Descriptor descriptor{
      .byte_address = get_field<std::uint64_t>(words, layout.address_high) << 32 |
                      get_field<std::uint64_t>(words, layout.address_low) << layout.address_shift,
      .words = get_field<std::uint32_t>(words, layout.length) + layout.length_bias,
      .acquire = get_lock_step(words, layout.acquire),
      .release = get_lock_step(words, layout.release),
      .bus = {.stream_id = get_field(words, layout.stream_id),
              .burst_beats = static_cast<std::uint8_t>(4U << get_field(words, layout.burst)),
              .quality_of_service = get_field(words, layout.quality_of_service),
              .cache = get_field(words, layout.cache),
              .secure = get_field<bool>(words, layout.secure)},
      .suppress_tlast = get_field<bool>(words, layout.suppress_tlast),
      .valid = get_field<bool>(words, layout.valid),
  };
  if (get_field<bool>(words, layout.use_packet)) {
    descriptor.packet = {.id = get_field(words, layout.packet_id), .type = get_field(words, layout.packet_type)};
  }
  if (get_field<bool>(words, layout.use_next)) descriptor.next = get_field(words, layout.next);
  return descriptor;
}

std::uint32_t most_descriptor_words(Generation generation, TileKind kind) {
  const DescriptorLayout& layout = descriptor_layout(generation, kind);
  return layout.length.field.get(UINT32_MAX) + layout.length_bias;
}

}  // namespace aieutil
