#include "formats/compiled/folder_listing.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/error.hpp"
#include "base/file_descriptor.hpp"
#include "base/text.hpp"
#include "formats/compiled/compiled_files.hpp"
#include "formats/compiled/elf.hpp"

namespace aieutil::compiled {
namespace {

namespace fs = std::filesystem;

/// Other files of a folder are not even opened.
constexpr std::array<std::string_view, 7> design_extensions{".xclbin", ".pdi", ".bin", ".elf", ".txt", ".seq", ".mlir"};

std::vector<std::string> entries_of(const fs::path& folder, fs::file_type type) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->status(ignored).type() == type && !entry->path().filename().string().starts_with('.')) {
      paths.push_back(entry->path().string());
    }
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    throw Error("cannot read the folder {}: {}", folder.string(), error.message());
  }
  std::ranges::sort(paths);
  return paths;
}

bool holds_pdi(const Source& control_elf) {
  return std::ranges::any_of(Elf(control_elf).sections(),
                             [](const ElfSection& section) { return section.name.starts_with(".pdi."); });
}

void sort_in(const std::string& path, FolderListing& listing) {
  if (to_lower(path).ends_with(".mlir")) return listing.mlirs.push_back(path);
  if (to_lower(path).ends_with(".json")) return listing.metadata.push_back(path);
  const SharedSource source = open_source(path);
  switch (kind_of_file(source)) {
    case FileKind::xclbin: return listing.binaries.push_back(path);
    case FileKind::pdi: return listing.pdis.push_back(path);
    case FileKind::cdo: return listing.cdos.push_back(path);
    case FileKind::instructions: return listing.streams.push_back(path);
    case FileKind::control_elf: return (holds_pdi(*source) ? listing.binaries : listing.streams).push_back(path);
    case FileKind::core_elf: return listing.core_elfs.push_back(path);
    case FileKind::other: return;
  }
}

void add_vitis_files(const fs::path& work, FolderListing& listing) {
  for (const char* name : {"ps/c_rts/aie_trace_config.json", "ps/c_rts/aie_control_config.json"}) {
    if (listing.metadata.empty() && is_file(work / name)) listing.metadata.push_back((work / name).string());
  }
  for (const std::string& path : entries_of(work / "ps/cdo", fs::file_type::regular)) {
    if (path.ends_with(".bin")) sort_in(path, listing);
  }
  for (const fs::path tile : entries_of(work / "aie", fs::file_type::directory)) {
    const fs::path program = tile / "Release" / tile.filename();
    if (is_file(program)) sort_in(program.string(), listing);
  }
}

/// Of the CDO files that Vitis writes, these are the design; the others reset, clear or halt the array.
void keep_design_cdos(std::vector<std::string>& cdos) {
  const auto keep_if_any = [&](std::initializer_list<std::string_view> stages) {
    std::vector<std::string> kept;
    std::ranges::copy_if(cdos, std::back_inserter(kept), [&](const fs::path& path) {
      return std::ranges::any_of(stages, [&](std::string_view stage) { return path.stem().string().ends_with(stage); });
    });
    if (!kept.empty()) cdos = kept;
    return !kept.empty();
  };
  if (!keep_if_any({"elfs", "init", "enable"})) keep_if_any({"merged", "merged.cdo"});
}

}  // namespace

std::vector<std::string> FolderListing::builds() const {
  if (!binaries.empty()) return binaries;
  if (!pdis.empty()) return pdis;
  return cdos.empty() ? metadata : std::vector{cdos.front()};
}

FolderListing list_files(const std::vector<std::string>& paths) {
  FolderListing listing;
  for (const std::string& path : paths) {
    // A pipe can be read only once.
    if (is_file(path)) sort_in(path, listing);
  }
  return listing;
}

FolderListing list_folder(const std::string& folder) {
  FolderListing listing{.folder = folder};
  for (const fs::path path : entries_of(folder, fs::file_type::regular)) {
    const bool is_metadata = path.filename() == "aie_control_config.json";
    if (is_metadata || std::ranges::count(design_extensions, to_lower(path.extension().string())) != 0) {
      sort_in(path.string(), listing);
    }
  }
  if (is_folder(fs::path(folder) / "ps")) add_vitis_files(folder, listing);
  keep_design_cdos(listing.cdos);
  return listing;
}

std::vector<std::string> subfolders_of(const std::string& folder) {
  return entries_of(folder, fs::file_type::directory);
}

}  // namespace aieutil::compiled
