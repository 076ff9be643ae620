#include "formats/design/design_file.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "formats/compiled/elf.hpp"
#include "formats/compiled/folder_listing.hpp"
#include "formats/design/readers.hpp"
#include "formats/design/xclbin.hpp"
#include "formats/status/status_file.hpp"

namespace aieutil {
namespace {

using design::Site;

/// The most bytes of any file but an xclbin, of which only some sections are read.
constexpr std::uint64_t design_size_limit = std::uint64_t{256} << 20;

/// A file with its first characters, if it is text.
struct Glance {
  SharedSource file;
  std::string head;

  explicit Glance(SharedSource source) : file(std::move(source)) {
    // Enough to reach past `schema_version` to the first key of any JSON file.
    if (!design::is_xclbin(*file)) head = to_lower(trim(as_utf8(file)->head(64 << 10)));
    if (head.find('\0') < 4096) head.clear();
  }
  [[nodiscard]] bool has(std::string_view text) const { return head.find(text) != std::string::npos; }
  [[nodiscard]] bool is_json() const { return head.starts_with('{') || head.starts_with('['); }
};

Design read_metadata_text(const SharedSource& source, const Site& site) {
  if (source->size() > design_metadata_limit) {
    throw Error("{} has {}; design metadata may have {}", source->name(), format_bytes(source->size()),
                format_bytes(design_metadata_limit));
  }
  return parse_design_metadata(as_utf8(source)->read_all(design_metadata_limit, "design metadata"), source->name(),
                               site.placed, site.board);
}

Design read_xclbin_metadata(const SharedSource& source, const Site& site) {
  return read_metadata_text(design::Xclbin(source).metadata(), site);
}

bool has_xclbin_metadata(const SharedSource& file) {
  return design::is_xclbin(*file) && design::Xclbin(file).metadata();
}

struct DesignFormat {
  std::string_view name;
  /// No file may be recognised by two formats.
  bool (*recognises)(const Glance&);
  Design (*read)(const SharedSource&, const Site&);
};

/// Files are read in this order, however they were given. Where two know the same thing, the earlier stands.
constexpr auto design_formats = std::to_array<DesignFormat>({
    {.name = "a build folder, an xclbin",
     .recognises = [](const Glance& glance) { return has_xclbin_metadata(glance.file); },
     .read = read_xclbin_metadata},
    {.name = "aie_control_config.json, aie_trace_config.json",
     .recognises = [](const Glance& glance) { return glance.has("\"aie_metadata\""); },
     .read = read_metadata_text},
    {.name = "a PDI, CDO files, insts.bin, ELF files",
     .recognises =
         [](const Glance& glance) { return design::is_binary(glance.file) && !has_xclbin_metadata(glance.file); },
     .read = design::read_binaries},
    {.name = "MLIR",
     .recognises =
         [](const Glance& glance) {
           return !glance.is_json() && !glance.has("\"aie_metadata\"") &&
                  (glance.has("aie.device") || glance.has("aie.tile") || glance.has("aiex."));
         },
     .read = design::read_mlir},
    {.name = "aie_event_runtime_config.json",
     .recognises = [](const Glance& glance) { return glance.is_json() && glance.has("\"eventtraceconfigs\""); },
     .read = design::read_runtime_config},
});

/// Null if there is none.
const DesignFormat* format_of(const Glance& glance) {
  const auto* found = std::ranges::find_if(design_formats, [&](const auto& row) { return row.recognises(glance); });
  return found == design_formats.end() ? nullptr : found;
}

const DesignFormat& require_format(const SharedSource& file) {
  if (status::looks_like_status_json(*file)) throw Error("{} is a report, not a design; give it with -i", file->name());
  const Glance glance(file);
  const DesignFormat* format = format_of(glance);
  // The metadata's reader says what is wrong with any other JSON, and where.
  if (format == nullptr && glance.head.starts_with('{')) read_metadata_text(file, {});
  if (format == nullptr) {
    refuse_unmarked_utf16(*file);
    throw Error("{} is {}; give {}", file->name(), file->size() == 0 ? "empty" : "not a design",
                join(names_of(design_formats), ", "));
  }
  if (file->size() > design_size_limit && !design::is_xclbin(*file)) {
    throw Error("{} has {}; a design may have {}", file->name(), format_bytes(file->size()),
                format_bytes(design_size_limit));
  }
  return *format;
}

bool is_core_file(const Source& file) { return compiled::elf_kind(file) == compiled::ElfKind::core; }

Design design_of_programs(const std::vector<SharedSource>& programs, const Site& site) {
  const std::string name = programs.at(0)->name();
  if (!site.board) throw Error("{} is one core's program; add the design's xclbin or MLIR, or --board", name);
  Design design = design::empty_design(*programs.front(), *site.board, site.board->columns - 1U, site);
  if (programs.size() > 1) design.source += fmt::format(" and {} more", programs.size() - 1);
  return design;
}

}  // namespace

bool looks_like_design(const Source& source) {
  return design::is_xclbin(source) || is_core_file(source) ||
         format_of(Glance(SharedSource(SharedSource(), &source))) != nullptr;
}

std::vector<SharedSource> design_files(const std::vector<std::string>& paths) {
  return transformed(compiled::files_of_build(paths), [](const std::string& path) { return open_source(path); });
}

Design read_design(const std::vector<SharedSource>& files, std::optional<Partition> placed,
                   std::optional<Geometry> board) {
  using Pending = std::pair<const DesignFormat*, SharedSource>;
  std::vector<Pending> queue;
  queue.reserve(files.size());
  const auto first_binary = std::ranges::find_if(files, design::is_binary);
  const bool has_binary = first_binary != files.end();
  const DesignFormat* binaries = std::ranges::find(design_formats, &design::read_binaries, &DesignFormat::read);
  std::vector<SharedSource> programs;
  for (const SharedSource& file : files) {
    if (is_core_file(*file)) {
      programs.push_back(file);
    } else if (const DesignFormat& format = require_format(file); &format != binaries) {
      queue.emplace_back(&format, file);
    }
  }
  if (has_binary) queue.emplace_back(binaries, *first_binary);
  const std::size_t first_tries = queue.size();
  std::ranges::stable_sort(queue, {}, &Pending::first);
  Site site{.board = board, .placed = placed, .files = files};
  std::optional<Design> whole;
  for (std::size_t turn = 0; turn < queue.size(); ++turn) {
    const Pending next = queue[turn];
    site.is_last_try = turn >= first_tries || first_tries == 1;
    try {
      Design part = next.first->read(next.second, site);
      whole ? design::merge(*whole, std::move(part)) : void(whole = std::move(part));
    } catch (const design::UnknownArray&) {
      if (site.is_last_try) throw;
      queue.push_back(next);
      continue;
    }
    if (!whole->array_is_guessed) site.board = whole->geometry;
    if (whole->is_placed && !site.placed) site.placed = whole->partition;
  }
  if (!whole) whole = design_of_programs(programs, site);
  design::add_core_facts(*whole, programs);
  return std::move(*whole);
}

Design read_design(const std::vector<SharedSource>& files, Design known) {
  Design told = read_design(files, known.partition, known.geometry);
  if (told.cores.empty()) told.cores.swap(known.cores);
  // An ELF file by itself does not say which of its functions are called.
  for (CoreDesign& core : told.cores) {
    const auto stored = std::ranges::find(known.cores, core.tile, &CoreDesign::tile);
    if (core.calls.empty() && stored != known.cores.end() && stored->calls_have_names) core.calls = stored->calls;
  }
  known.cores.clear();
  if (known.has_metadata && !told.has_metadata) design::merge(told, std::move(known));
  return told;
}

Design parse_design_metadata(std::string_view json, std::string source, std::optional<Partition> placed,
                             std::optional<Geometry> board) {
  // Sections and sysfs nodes may be padded with NULs.
  json = json.substr(0, json.find_last_not_of('\0') + 1);
  if (json.size() > design_metadata_limit) {
    throw Error("{}: design metadata may have {}", source, format_bytes(design_metadata_limit));
  }
  Design result = design::read_metadata(parse_json(json, source), placed, board);
  result.source = std::move(source);
  return result;
}

}  // namespace aieutil
