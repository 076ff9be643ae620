#pragma once

#include "base/json_fwd.hpp"
#include "base/source.hpp"
#include "model/stamp_log.hpp"

namespace aieutil::timestamps {

constexpr std::uint64_t log_limit = std::uint64_t{4} << 30;
constexpr std::uint64_t dump_limit = std::uint64_t{1} << 30;

/// Stamps may stand anywhere in a log or a dump, so this reads until it finds one: ask cheaper questions first.
[[nodiscard]] bool looks_like_stamps(const Source& source);
[[nodiscard]] StampLog read_stamps(const SharedSource& source);

/// What a capture keeps of a log, which must outlive the JSON, and the way back.
[[nodiscard]] Json stored_json(const StampLog& log);
[[nodiscard]] StampLog read_stored_stamps(const SharedSource& source);

}  // namespace aieutil::timestamps
