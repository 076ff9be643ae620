#include "boards/versal_sysfs.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/json_field.hpp"
#include "base/text.hpp"
#include "boards/error_nodes.hpp"
#include "boards/kernel_files.hpp"
#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

constexpr const char* aie_class = "/sys/class/aie";

std::optional<Geometry> checked_geometry(std::optional<Generation> generation, std::uint64_t columns,
                                         std::uint64_t rows, std::uint64_t memory_rows) {
  if (!generation || std::max({columns, rows, memory_rows}) > UINT8_MAX) return std::nullopt;
  const Geometry geometry{.generation = *generation,
                          .columns = static_cast<std::uint8_t>(columns),
                          .rows = static_cast<std::uint8_t>(rows),
                          .memory_rows = static_cast<std::uint8_t>(memory_rows)};
  return geometry.is_plausible() ? std::optional(geometry) : std::nullopt;
}

void append_errors(NodeErrors& all, NodeErrors more) {
  std::ranges::move(more.records, std::back_inserter(all.records));
  if (!all.problem) all.problem = std::move(more.problem);
}

/// Only the tiles' own nodes name events. The partition's node says whether they are worth reading, and stands in for
/// a tile that has none.
NodeErrors errors_of_partition(Kernel& kernel, const std::string& folder) {
  bool has_summary = false;
  bool is_clean = false;
  NodeErrors summary = read_error_node(kernel, folder + "/error", [&](std::string_view text) {
    has_summary = true;
    is_clean = trim(text).empty();
    return parse_partition_errors(text);
  });
  if (is_clean) return {};
  NodeErrors errors;
  std::set<Tile> detailed;
  bool has_tile_node = false;
  for (const std::string& name : entries_of(kernel, folder)) {
    const std::optional<Tile> tile = parse_tile_folder(name);
    const std::string path = fmt::format("{}/{}/error", folder, name);
    if (!tile || !node_exists(kernel, path)) continue;
    has_tile_node = true;
    NodeErrors found =
        read_error_node(kernel, path, [&](std::string_view text) { return parse_tile_errors(*tile, text); });
    if (!found.records.empty()) detailed.insert(*tile);
    append_errors(errors, std::move(found));
  }
  std::erase_if(summary.records, [&](const ErrorRecord& record) { return detailed.contains(*record.tile); });
  // The kernel cuts a long summary in the middle of a line, and a saved tree may lack it.
  if (has_tile_node && (!has_summary || !detailed.empty())) summary.problem.reset();
  append_errors(errors, std::move(summary));
  return errors;
}

}  // namespace

bool has_versal_array(Kernel& kernel) { return !entries_of(kernel, aie_class, "aie").empty(); }

// Which release brought the list is not documented.
bool kernel_lists_partitions(Kernel& kernel) {
  std::array<std::uint64_t, 2> release{};
  constexpr std::array<std::uint64_t, 2> first_with_list{6, 12};
  return scan(kernel.machine().release.value_or(""), "%.%", release) && release >= first_with_list;
}

std::optional<Uuid> parse_uuid(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '-');
  Uuid uuid{};
  if (digits.size() != 2 * uuid.size()) return std::nullopt;
  for (std::size_t at = 0; at < uuid.size(); ++at) {
    const std::optional<std::uint64_t> byte = parse_unsigned("0x" + digits.substr(2 * at, 2));
    if (!byte) return std::nullopt;
    uuid.at(at) = static_cast<std::uint8_t>(*byte);
  }
  return uuid;
}

std::string uuid_text(const Uuid& uuid) {
  std::string text;
  for (const std::uint8_t byte : uuid) text += fmt::format("{:02x}", byte);
  for (const std::size_t dash : {8U, 13U, 18U, 23U}) text.insert(dash, 1, '-');
  return text;
}

std::vector<XclbinSlot> parse_slots(std::string_view text) {
  std::vector<XclbinSlot> slots;
  for (const std::string_view line : split(text, '\n')) {
    // Before 2022.1 the line has no slot's number.
    const std::vector<std::string_view> words = split(trim(line), ' ');
    if (words.back().find_first_not_of("0-") == std::string_view::npos) continue;
    slots.push_back({.number = parse_unsigned(words.front()).value_or(0), .uuid = std::string(words.back())});
  }
  return slots;
}

std::optional<Geometry> parse_hardware_info(std::string_view text) {
  std::optional<Generation> generation;
  std::array<std::uint64_t, 1> columns{};
  std::array<std::uint64_t, 1> rows{};
  std::array<std::uint64_t, 2> memory{};
  for (const std::string_view line : split(text, '\n')) {
    for (const Generation known : all_generations) {
      if (scan(trim(line), std::string("generation: ") + traits_of(known).kernel_name.value) == "") generation = known;
    }
    (void)scan(line, " total_cols: %", columns);
    (void)scan(line, " total_rows: %", rows);
    (void)scan(line, " memory_tile: start row: % , num_rows: %", memory);
  }
  return checked_geometry(generation, columns[0], rows[0], memory[1]);
}

std::optional<Geometry> geometry_in_metadata(std::string_view metadata) {
  try {
    const JsonField settings = parse_json(metadata, "aie_metadata")["aie_metadata"]["driver_config"];
    // An xclbin's copy has every number as a string.
    const auto number = [&](std::string_view key) -> std::uint64_t {
      const std::optional<JsonField> field = settings.find(key);
      if (!field) return 0;
      return field->is_text() ? parse_unsigned(field->as_string()).value_or(0) : field->as_unsigned();
    };
    const Family* family = find_family(number("hw_gen"));
    if (family == nullptr || family->platform != Platform::versal) return std::nullopt;
    return checked_geometry(family->generation, number("num_columns"), number("num_rows"),
                            number("aie_tile_row_start") - 1);
  } catch (const Error&) {
    return std::nullopt;  // The design's reader says what is wrong with it, if the design is needed.
  }
}

std::string VersalSysfs::zocl_path(std::string_view node) const {
  return fmt::format("/sys/class/drm/{}/device/{}", render_node_, node);
}

std::optional<Geometry> VersalSysfs::geometry() const {
  for (const std::string& aperture : entries_of(kernel_, aie_class, "aieaperture_")) {
    const std::optional<std::string> info = node_text(kernel_, fmt::format("{}/{}/hardware_info", aie_class, aperture));
    // A kernel that has no name for the generation says "invalid", as some do for AIE2PS.
    if (const std::optional<Geometry> told = parse_hardware_info(info.value_or(""))) return told;
  }
  const std::string text = metadata();
  return text.empty() ? std::nullopt : geometry_in_metadata(text);
}

std::vector<PartitionFolder> VersalSysfs::partitions() const {
  std::vector<std::string> names;
  const SystemResult listed = kernel_.list(aie_class, names);
  if (!listed && listed.error != ENOENT && listed.error != ENOTDIR) {
    throw Error("{}", cannot(kernel_, "list", aie_class, listed.error));
  }
  std::vector<PartitionFolder> found;
  for (const std::string& name : names) {
    std::array<std::uint64_t, 2> numbers{};
    const auto& [first, width] = numbers;
    if (scan(name, "aiepart_%_%", numbers) != "" || width == 0) continue;
    if (first >= Geometry::most_columns || width > Geometry::most_columns - first) continue;
    const std::string path = fmt::format("{}/{}", aie_class, name);
    const Partition partition{ArrayColumn{static_cast<std::uint8_t>(first)}, static_cast<std::uint8_t>(width)};
    if (const std::optional<std::uint64_t> inode = inode_of(path)) found.push_back({path, partition, *inode});
  }
  std::ranges::sort(found, {}, [](const PartitionFolder& folder) { return folder.partition.first; });
  return found;
}

std::optional<std::uint64_t> VersalSysfs::inode_of(const std::string& path) const {
  std::uint64_t inode = 0;
  const SystemResult found = kernel_.inode(path, inode);
  if (found.error == ENOENT) return std::nullopt;
  if (!found) throw Error("{}", cannot(kernel_, "read", path, found.error));
  return inode;
}

std::string VersalSysfs::identity(const PartitionFolder& folder) const {
  return fmt::format("{}/{}/{}", boot_id(kernel_), folder.path.substr(folder.path.rfind('/') + 1), folder.inode);
}

std::vector<XclbinSlot> VersalSysfs::slots() const {
  return parse_slots(render_node_.empty() ? "" : node_text(kernel_, zocl_path("xclbinid")).value_or(""));
}

std::optional<std::string> VersalSysfs::xclbin_uuid() const {
  std::vector<XclbinSlot> all = slots();
  // zocl puts only xclbins for the AI Engine alone outside slot 0.
  if (all.size() > 1) std::erase_if(all, [](const XclbinSlot& slot) { return slot.number == 0; });
  return all.size() == 1 ? std::optional(all.front().uuid) : std::nullopt;
}

bool VersalSysfs::has_files_of_2022() const {
  return node_exists(kernel_, zocl_path("dtbo_path")) && node_exists(kernel_, zocl_path("kds_skstat"));
}

// Metadata tells a load from a partition that some program has made without XRT. Only the list reaches such a one, and
// the zocl of older kernels can name no slot while it has several.
bool VersalSysfs::is_loading() const {
  if (render_node_.empty() || !kernel_.is_live() || !slots().empty()) return false;
  return !kernel_lists_partitions(kernel_) || !read_metadata().empty();
}

std::string VersalSysfs::metadata() const {
  const std::size_t count = slots().size();
  return count == 1 || (count == 0 && !kernel_.is_live()) ? read_metadata() : "";
}

std::string VersalSysfs::read_metadata() const {
  std::string text =
      render_node_.empty() ? "" : node_text(kernel_, zocl_path("aie_metadata"), metadata_limit).value_or("");
  text.erase(text.find_last_not_of(std::string_view("\0\n ", 3)) + 1);
  return text;
}

std::optional<Megahertz> VersalSysfs::clock() const {
  // All partitions run on the one clock.
  const std::vector<PartitionFolder> all = partitions();
  if (all.empty()) return std::nullopt;
  for (const std::string_view node : {"/current_freq", "/running_freq"}) {
    const std::string text = node_text(kernel_, all.front().path + std::string(node)).value_or("");
    const std::uint64_t hertz = parse_unsigned(trim(text)).value_or(0);
    if (hertz != 0) return Megahertz{static_cast<double>(hertz) / 1e6};
  }
  return std::nullopt;
}

std::optional<bool> VersalSysfs::is_gated(const PartitionFolder& folder, Tile tile) const {
  const std::optional<std::string> events =
      node_text(kernel_, fmt::format("{}/{}_{}/event", folder.path, tile.column.value, tile.row.value));
  return events ? std::optional(mentions(*events, "clock_gated")) : std::nullopt;
}

void VersalSysfs::add_errors(ErrorLog& log) const {
  if (!render_node_.empty()) add_source(log, "zocl", read_error_node(kernel_, zocl_path("errors"), parse_zocl_errors));
  NodeErrors errors;
  try {
    const std::vector<PartitionFolder> all = partitions();
    if (all.empty()) return;
    for (const PartitionFolder& folder : all) append_errors(errors, errors_of_partition(kernel_, folder.path));
  } catch (const Error& error) {
    errors.problem = error.what();
  }
  add_source(log, "sysfs", std::move(errors));
}

}  // namespace aieutil::boards
