#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/source.hpp"
#include "model/design.hpp"

namespace aieutil {

/// The most bytes of metadata, in a file of its own or in a section of an xclbin. The xclbin may have any size.
constexpr std::uint64_t design_metadata_limit = std::uint64_t{32} << 20;
/// The most graphs, kernels, buffers or ports, each.
constexpr std::size_t design_name_limit = 8192;

/// Whether the first bytes are those of an xclbin or of the compiler's metadata.
[[nodiscard]] bool looks_like_design(const Source& source);

/// Reads an xclbin, an `aie_control_config.json` or an `aie_trace_config.json`, told apart by content.
/// `placed` is where the design really runs; without it, the first place that the file allows. `board` is the array
/// that it is to run on: an xclbin without metadata needs it, and metadata for another array is an error.
[[nodiscard]] Design read_design(const SharedSource& source, std::optional<Partition> placed = {},
                                 std::optional<Geometry> board = {});

/// The same for the metadata that a device supplies. `source` is what messages call it.
[[nodiscard]] Design parse_design_metadata(std::string_view json, std::string source,
                                           std::optional<Partition> placed = {}, std::optional<Geometry> board = {});

}  // namespace aieutil
