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

/// Whether the first bytes are those of a file that `read_design` takes.
[[nodiscard]] bool looks_like_design(const Source& source);

/// The files that the paths of `--design` stand for.
[[nodiscard]] std::vector<SharedSource> design_files(const std::vector<std::string>& paths);

/// Reads one or more files of one design, each recognised by its content; two that disagree are an `Error`.
/// `placed` is where the design really runs; without it, the first place that the files allow. `board` is the array
/// that it is to run on: a file for another array is an error.
[[nodiscard]] Design read_design(const std::vector<SharedSource>& files, std::optional<Partition> placed = {},
                                 std::optional<Geometry> board = {});
/// The same for a design that a device or a capture has told of. What the files say replaces what was `known` of the
/// same things.
[[nodiscard]] Design read_design(const std::vector<SharedSource>& files, Design known);

/// Reads the metadata that a device supplies. `source` is what messages call it.
[[nodiscard]] Design parse_design_metadata(std::string_view json, std::string source,
                                           std::optional<Partition> placed = {}, std::optional<Geometry> board = {});

/// Moves a design whose place is not known to where most of its trace units lie on units that sent packets. Packet ids
/// decide between equals.
/// Throws `Error` if there are packets, but at no place from any of its units.
void place_by_trace(Design& design, const TraceRecording& recording);

}  // namespace aieutil
