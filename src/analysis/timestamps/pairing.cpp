#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/timestamps/report.hpp"
#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::timestamps {
namespace {

std::optional<std::uint32_t> id_named(std::string_view text, const IdNames& names) {
  if (const std::optional<std::uint64_t> number = parse_unsigned(text))
    return *number <= UINT32_MAX ? std::optional(static_cast<std::uint32_t>(*number)) : std::nullopt;
  std::optional<std::uint32_t> found;
  for (const auto& [id, name] : names.from_user) {
    if (name != text) continue;
    if (found) throw UsageError("--between: {} is the name of both {} and {}; give the id", quote(text), *found, id);
    found = id;
  }
  return found;
}

/// Pairs the stamps of one buffer, which it knows by their places in it.
class StampPairer {
 public:
  StampPairer(const StampBuffer& buffer, std::span<const SpanIds> between)
      : buffer_(buffer), between_(between), is_lone_(buffer.stamps.size()) {}

  void add(std::size_t place) {
    const std::uint32_t id = buffer_.stamps[place].id;
    bool is_named = false;
    for (const SpanIds& ids : between_) {
      if (ids.begin != id && ids.end != id) continue;
      is_named = true;
      add(place, ids);
    }
    if (!is_named) add(place, {id, id});
  }

  Pairing finish() && {
    for (const auto& entry : open_) is_lone_[entry.second] = true;
    for (std::size_t place = 0; place < is_lone_.size(); ++place) {
      if (is_lone_[place]) pairing_.unpaired.push_back({buffer_.stamps[place].id, buffer_.stamps[place].cycle});
    }
    return std::move(pairing_);
  }

 private:
  void add(std::size_t place, SpanIds ids) {
    const Stamp& stamp = buffer_.stamps[place];
    // Where no core is named, the time of the kernel's entry is all that tells cores and launches apart.
    const std::pair key{ids, buffer_.core ? 0 : stamp.entry.value_or(0)};
    if (const auto open = open_.find(key); open != open_.end()) {
      const Cycles begin = buffer_.stamps[open->second].cycle;
      const bool closes = stamp.id == ids.end && begin <= stamp.cycle;
      if (closes) pairing_.spans.push_back({.ids = ids, .begin = begin, .end = stamp.cycle});
      if (!closes) is_lone_[open->second] = true;
      open_.erase(open);
      if (closes) return;
    }
    if (stamp.id == ids.begin) open_.emplace(key, place);
    if (stamp.id != ids.begin) is_lone_[place] = true;
  }

  const StampBuffer& buffer_;
  std::span<const SpanIds> between_;
  std::map<std::pair<SpanIds, std::uint64_t>, std::size_t> open_;
  std::vector<bool> is_lone_;
  Pairing pairing_;
};

}  // namespace

std::vector<SpanIds> parse_between(std::span<const std::string> texts, const IdNames& names) {
  std::vector<SpanIds> between;
  for (const std::string& text : texts) {
    const std::vector<std::string_view> parts = split(text, ',');
    const std::optional<std::uint32_t> begin = id_named(trim(parts.front()), names);
    const std::optional<std::uint32_t> end = id_named(trim(parts.back()), names);
    if (parts.size() != 2 || !begin || !end) {
      throw UsageError(
          "--between {}: expected two 32-bit ids with a comma between, such as 1,2 or 0x10001,0x10002, or two names "
          "from --names",
          quote(text));
    }
    add_once(between, {*begin, *end});
  }
  return between;
}

Pairing pair_stamps(const StampBuffer& buffer, std::span<const SpanIds> between) {
  std::vector<std::uint32_t> order(buffer.stamps.size());
  std::iota(order.begin(), order.end(), 0);
  // Ascend's counter is never reset, so the stamps of one core belong in its order, however a log has mixed them.
  if (buffer.vendor == Vendor::ascend && buffer.core && !std::ranges::is_sorted(buffer.stamps, {}, &Stamp::cycle)) {
    std::ranges::stable_sort(order, {}, [&](std::uint32_t place) { return buffer.stamps[place].cycle; });
  }
  StampPairer pairer(buffer, between);
  for (const std::uint32_t place : order) pairer.add(place);
  return std::move(pairer).finish();
}

}  // namespace aieutil::timestamps
