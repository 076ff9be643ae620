#pragma once

// The steps of `read_design`: a reader for each kind of file, which gives a `Design` with only what that file says,
// and what then joins and completes those.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "arch/stream_switch.hpp"
#include "array/register_image.hpp"
#include "base/error.hpp"
#include "base/json_field.hpp"
#include "base/source.hpp"
#include "model/design.hpp"

namespace aieutil::design {

/// What the device, the command line and the files read so far say of where the design runs.
struct Site {
  std::optional<Geometry> board;
  std::optional<Partition> placed;
  /// All that were given.
  std::span<const SharedSource> files;
  /// No other file is left to name the array.
  bool is_last_try = false;
};

/// Thrown by a reader that needs `Site::board`. It is asked again when the other files have been read.
struct UnknownArray : Error {
  using Error::Error;
};

/// A design of `width` columns that holds nothing yet, at the first place that the array allows unless `site` knows
/// better. Throws `Error` if `site` is an array of another kind.
[[nodiscard]] Design empty_design(const Source& source, const Geometry& geometry, unsigned width, const Site& site);

/// "npu1 (aie-ml, 5 columns by 6 rows)".
[[nodiscard]] std::string describe_array(const Geometry& geometry);

/// Nothing for numbers that a packet header could not hold.
[[nodiscard]] std::optional<Tile> design_tile(std::uint64_t column, std::uint64_t row);

/// An xclbin, a PDI, a CDO file or an instruction stream.
[[nodiscard]] bool is_binary(const SharedSource& source);
/// Reads all such files of `site`, of which `first` is one.
[[nodiscard]] Design read_binaries(const SharedSource& first, const Site& site);
[[nodiscard]] Design read_runtime_config(const SharedSource& source, const Site& site);
[[nodiscard]] Design read_mlir(const SharedSource& source, const Site& site);

/// Reads the compiler's metadata, schemas 1 to 3. The arguments are those of `read_design`.
[[nodiscard]] Design read_metadata(const JsonField& document, std::optional<Partition> placed,
                                   std::optional<Geometry> board);

/// Where a design is. From Strix on, an NPU gives every context all its columns, however few the design has.
[[nodiscard]] Partition own_columns(const Geometry& geometry, std::optional<Partition> placed, Partition compiled);

/// Ties each of the design's layouts to the configuration that was compiled from it. Throws `Error` if there are both
/// and none fits; `mlir` and `binary` name their files.
void tie_layouts(Design& design, const std::string& mlir, const std::string& binary);

/// Reads the set-up of trace units back from their registers: those that have a slot or a mode set.
[[nodiscard]] std::vector<TracedUnit> traced_units(const RegisterImage& image, const Geometry& geometry);

/// Whether `traced_units` looks at this register in some kind of tile.
[[nodiscard]] bool bears_on_trace(Generation generation, Offset offset);

/// Adds what `part` knows to `whole`. Where both know a thing, `whole` stands; throws `Error` if they disagree on it.
void merge(Design& whole, Design part);

/// Adds what the cores' programs tell, once the design's other files have been read: the functions, lines and buffers
/// of each ELF file and, where no MLIR has said so, what each core calls and which buffers it takes.
/// Throws `Error` for an ELF file that is not of this design.
void add_core_facts(Design& design, std::span<const SharedSource> elf_files);

}  // namespace aieutil::design
