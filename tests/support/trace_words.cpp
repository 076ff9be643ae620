#include "support/trace_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace aieutil::testing {

std::uint32_t trace_header(unsigned column, unsigned row, unsigned type, unsigned id) {
  const std::uint32_t word = column << 21 | row << 16 | type << 12 | id;
  return std::popcount(word) % 2 == 0 ? word | 0x80000000 : word;
}

TraceWords in_packets(std::uint32_t header, const TraceWords& payload) {
  TraceWords words;
  for (const std::uint32_t word : payload) {
    if (words.size() % 8 == 0) words.push_back(header);
    words.push_back(word);
  }
  words.resize((words.size() + 7) / 8 * 8, 0xFEFEFEFE);
  return words;
}

TraceWords joined(std::initializer_list<TraceWords> parts) {
  TraceWords words;
  for (const TraceWords& part : parts) words.insert(words.end(), part.begin(), part.end());
  return words;
}

std::string as_bytes(const TraceWords& words) {
  std::string bytes;
  for (const std::uint32_t word : words) {
    for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

TraceWords cache_waking_runs() {
  TraceWords words;
  for (int run = 0; run < 32; ++run)
    words = joined({words, in_packets(trace_header(30, 2), {0xF0000000, waking_runs_timer, 0xC000FEFE, 0xDC000000})});
  return words;
}

std::string as_hex_lines(const TraceWords& words) {
  std::string text;
  for (const std::uint32_t word : words) text += fmt::format("{:08x}\n", word);
  return text;
}

std::string as_xrt_lines(const TraceWords& words) {
  std::string text;
  for (const std::uint32_t word : words) text += fmt::format("{:#x}\n", word);
  return text + "\n";
}

void FrameWriter::end_word() {
  for (; free_bytes_ > 0; --free_bytes_) words_.back() |= 0xFEU << (8 * (free_bytes_ - 1));
}

void FrameWriter::put(std::uint32_t frame, unsigned bytes) {
  if (bytes > free_bytes_) {
    end_word();
    words_.push_back(0);
    free_bytes_ = 4;
  }
  free_bytes_ -= bytes;
  words_.back() |= frame << (8 * free_bytes_);
}

void FrameWriter::put_repeats() {
  while (repeats_ > 0) {
    const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(repeats_, 1023));
    put((count < 16 ? 0xE0 : 0xD800) | count, count < 16 ? 1 : 2);
    repeats_ -= count;
  }
}

FrameWriter& FrameWriter::start(std::uint64_t timer, bool overrun) {
  put_repeats();
  end_word();
  words_.resize((words_.size() + 6) / 7 * 7, 0xFEFEFEFE);
  put((overrun ? 0xF4000000 : 0xF0000000) | static_cast<std::uint32_t>(timer >> 32), 4);
  put(static_cast<std::uint32_t>(timer), 4);
  last_.reset();
  return *this;
}

FrameWriter& FrameWriter::event(unsigned mask, std::uint64_t idle, std::uint64_t count) {
  constexpr std::uint64_t sync_cycles = 1 << 18;
  for (; count > 0 && last_ != std::pair(mask, idle); --count) {
    put_repeats();
    for (std::uint64_t syncs = idle / sync_cycles; syncs > 0; --syncs) put(0xFF, 1);
    const auto rest = static_cast<std::uint32_t>(idle % sync_cycles);
    const auto slot = static_cast<std::uint32_t>(std::countr_zero(mask));
    const bool single = std::has_single_bit(mask);
    if (rest < 16) {
      put(single ? slot << 4 | rest : 0xC000 | mask << 4 | rest, single ? 1 : 2);
    } else if (rest < 1024) {
      put(single ? 0x8000 | slot << 10 | rest : 0xD00000 | mask << 10 | rest, single ? 2 : 3);
    } else {
      put(single ? 0xA00000 | slot << 18 | rest : 0xD4000000 | mask << 18 | rest, single ? 3 : 4);
    }
    last_ = {mask, rest};
  }
  repeats_ += count;
  return *this;
}

FrameWriter& FrameWriter::stop(std::uint32_t idle) {
  put_repeats();
  put(0xDC000000 | idle, 4);
  return *this;
}

TraceWords FrameWriter::words() {
  put_repeats();
  end_word();
  return std::exchange(words_, {});
}

}  // namespace aieutil::testing
