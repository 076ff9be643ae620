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

std::optional<Geometry> parse_hardware_info(std::string_view text) {
  std::optional<Generation> generation;
  std::array<std::uint64_t, 1> columns{};
  std::array<std::uint64_t, 1> rows{};
  std::array<std::uint64_t, 2> memory{};
  for (const std::string_view line : split(text, '\n')) {
    if (scan(trim(line), "generation: aie") == "") generation = Generation::aie;
    if (scan(trim(line), "generation: aieml") == "") generation = Generation::aie_ml;
    (void)scan(line, " total_cols: %", columns);
    (void)scan(line, " total_rows: %", rows);
    (void)scan(line, " memory_tile: start row: % , num_rows: %", memory);
  }
  return checked_geometry(generation, columns[0], rows[0], memory[1]);
}

std::optional<Geometry> geometry_in_metadata(std::string_view metadata) {
  try {
    const Json document = parse_json(metadata, "aie_metadata");
    const JsonField settings = JsonField(document, "aie_metadata")["aie_metadata"]["driver_config"];
    // An xclbin's copy has every number as a string.
    const auto number = [&](std::string_view key) -> std::uint64_t {
      const std::optional<JsonField> field = settings.find(key);
      if (!field) return 0;
      const auto* text = std::get_if<std::string>(&field->json().value());
      return text != nullptr ? parse_unsigned(*text).value_or(0) : field->as_unsigned();
    };
    std::optional<Generation> generation;
    if (number("hw_gen") == 1) generation = Generation::aie;
    if (number("hw_gen") == 2) generation = Generation::aie_ml;
    return checked_geometry(generation, number("num_columns"), number("num_rows"), number("aie_tile_row_start") - 1);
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
    if (info) return parse_hardware_info(*info);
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
    found.push_back({.path = fmt::format("{}/{}", aie_class, name),
                     .partition = {ArrayColumn{static_cast<std::uint8_t>(first)}, static_cast<std::uint8_t>(width)}});
  }
  std::ranges::sort(found, {}, [](const PartitionFolder& folder) { return folder.partition.first; });
  return found;
}

std::optional<PartitionFolder> VersalSysfs::partition() const {
  std::vector<PartitionFolder> all = partitions();
  return all.empty() ? std::nullopt : std::optional(std::move(all.front()));
}

std::optional<std::string> VersalSysfs::xclbin_uuid() const {
  const std::string slots = render_node_.empty() ? "" : node_text(kernel_, zocl_path("xclbinid")).value_or("");
  const std::string_view uuid = split(trim(split(slots, '\n').front()), ' ').back();
  return uuid.find_first_not_of("0-") == uuid.npos ? std::nullopt : std::optional<std::string>(uuid);
}

std::optional<std::string> VersalSysfs::identity(const PartitionFolder& folder) const {
  std::uint64_t inode = 0;
  const SystemResult found = kernel_.inode(folder.path, inode);
  if (found.error == ENOENT) return std::nullopt;
  if (!found) throw Error("{}", cannot(kernel_, "read", folder.path, found.error));
  const std::optional<std::string> uuid = xclbin_uuid();
  // zocl takes the metadata, makes the partition, and names the xclbin last.
  if (!uuid && kernel_.is_live() && !metadata().empty()) return std::nullopt;
  return fmt::format("{}/{}/{}/{}", boot_id(kernel_), uuid.value_or(""), folder.path.substr(folder.path.rfind('/') + 1),
                     inode);
}

std::string VersalSysfs::metadata() const {
  std::string text =
      render_node_.empty() ? "" : node_text(kernel_, zocl_path("aie_metadata"), metadata_limit).value_or("");
  text.erase(text.find_last_not_of(std::string_view("\0\n ", 3)) + 1);
  return text;
}

std::optional<Megahertz> VersalSysfs::clock() const {
  const std::optional<PartitionFolder> folder = partition();
  if (!folder) return std::nullopt;
  for (const std::string_view node : {"/current_freq", "/running_freq"}) {
    const std::string text = node_text(kernel_, folder->path + std::string(node)).value_or("");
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
