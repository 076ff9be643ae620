#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "array/compiled_design.hpp"
#include "formats/compiled/file_bytes.hpp"

// A CDO is a list of commands for the firmware, of which the register writes configure the array.

namespace aieutil::compiled {

constexpr std::uint64_t cdo_limit = std::uint64_t{256} << 20;
constexpr std::uint64_t cdo_header_bytes = 20;

/// A write as the file has it. Which tile it is for depends on the array, which a CDO does not name.
struct AddressedWrite {
  std::uint64_t address = 0;
  std::uint64_t file_offset = 0;
  /// Without its tile and offset.
  RegisterWrite write;
};

/// The writes of one PDI or CDO file.
struct AddressedWrites {
  std::string file;
  std::string name;
  std::vector<AddressedWrite> writes;
};

/// A regrouped CDO can name the same data many times, and an xclbin the same PDI. This keeps what one file gives in
/// proportion to its size.
class WordAllowance {
 public:
  explicit WordAllowance(std::uint64_t file_bytes) : left_((std::uint64_t{8} << 20) + file_bytes) {}

  /// Throws `Error` when it is spent.
  void spend(std::uint64_t words, const FileBytes& where, std::uint64_t at);

 private:
  std::uint64_t left_;
};

[[nodiscard]] bool is_cdo(const Source& source);

/// Appends the writes of the CDO that `cdo` begins with.
void read_cdo(const FileBytes& cdo, std::vector<AddressedWrite>& writes);

/// The same for the form that `xclbinutil --transform-pdi` makes: commands first, then their data.
void read_regrouped_cdo(const FileBytes& cdo, std::uint32_t command_bytes, WordAllowance& allowance,
                        std::vector<AddressedWrite>& writes);

/// Throws `Error` unless the last word is the complement of the sum of the others.
void verify_checksum(const FileBytes& header, std::string_view what);

/// A PDI is a boot image. It holds images, they hold partitions, and the AI Engine's partitions are CDOs.
[[nodiscard]] bool is_pdi(const FileWindow& file);

/// The writes of its images for the AI Engine. The programmable logic's images are not read.
[[nodiscard]] std::vector<AddressedWrite> read_pdi(const FileWindow& pdi, WordAllowance& allowance);

}  // namespace aieutil::compiled
