#include "formats/capture/own_files.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/json_mapping.hpp"
#include "formats/capture/capture_reader.hpp"
#include "formats/capture/manifest.hpp"

namespace aieutil::capture {
namespace {

namespace fs = std::filesystem;

/// The part of a manifest that says what belongs to it, whatever its version.
struct Inventory {
  std::string format;
  std::vector<std::string> files;
  std::vector<std::string> later_designs;

  static void fields(auto& self, auto& field) {
    field("format", self.format);
    field("files", self.files);
    field("later_designs", self.later_designs);
  }
};

std::optional<Inventory> inventory_of(const fs::path& folder) {
  if (!is_capture(folder)) return std::nullopt;
  try {
    Inventory inventory =
        from_json<Inventory>(read_json(open_source(folder / manifest_file), json_file_limit, "a manifest"));
    return inventory.format == format_name ? std::optional(std::move(inventory)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// The name with each number in it, such as "12" or "12-3", replaced by '#'.
std::string shape_of(std::string_view name) {
  std::string shape;
  for (const char letter : name) {
    if (letter < '0' || letter > '9') {
      shape += letter;
    } else if (shape.ends_with("#-") || shape.ends_with("#.")) {
      shape.pop_back();
    } else if (!shape.ends_with('#')) {
      shape += '#';
    }
  }
  return shape;
}

/// The application writes its spans itself, and a killed `record` can leave half a file, so no manifest lists these.
bool is_written_unlisted(std::string_view name) {
  constexpr auto shapes = std::to_array<std::string_view>({"host-#.spans", "host-#.spans.#", ".aieutil-#.tmp"});
  return std::ranges::count(shapes, shape_of(name)) != 0;
}

bool is_later_design(std::string_view name) { return shape_of(name) == shape_of(later_design_folder(2)); }

bool may_be_needed(std::string_view name) {
  return std::ranges::count(fixed_files, name) != 0 || shape_of(name) == shape_of(trace_file(0));
}

std::vector<fs::directory_entry> entries_in(const fs::path& folder) {
  std::error_code unreadable;
  return {fs::directory_iterator(folder, unreadable), {}};
}

bool is_plain_folder(const fs::directory_entry& entry) { return entry.is_directory() && !entry.is_symlink(); }

void add_own_files(const fs::path& root, const fs::path& within, std::vector<std::string>& files) {
  const std::optional<Inventory> inventory = inventory_of(root / within);
  if (!inventory) return;
  for (const fs::directory_entry& entry : entries_in(root / within)) {
    const std::string name = entry.path().filename();
    if (is_plain_folder(entry)) {
      if (std::ranges::count(inventory->later_designs, name) != 0 || name.starts_with(set_aside_prefix))
        add_own_files(root, within / name, files);
    } else if (std::ranges::count(inventory->files, name) != 0 || is_written_unlisted(name)) {
      files.push_back(within / name);
    }
  }
  files.push_back(within / manifest_file);
}

/// Once its manifest has gone, a folder within the capture goes too, unless something else is in it.
void remove_emptied_folder(const fs::path& folder, const fs::path& file) {
  std::error_code not_empty;
  if (file.has_parent_path() && file.filename() == manifest_file) fs::remove(folder / file.parent_path(), not_empty);
}

std::error_code move_file(const fs::path& file, const fs::path& from, const fs::path& to) {
  std::error_code failure;
  fs::create_directories((to / file).parent_path(), failure);
  if (!failure) fs::rename(from / file, to / file, failure);
  if (!failure) remove_emptied_folder(from, file);
  return failure;
}

}  // namespace

bool has_own_manifest(const std::string& folder) { return inventory_of(folder).has_value(); }

std::vector<std::string> own_files(const std::string& folder) {
  std::vector<std::string> files;
  add_own_files(folder, {}, files);
  return files;
}

std::optional<std::string> file_in_the_way(const std::string& folder) {
  std::vector<std::string> needed;
  for (const fs::directory_entry& entry : entries_in(folder)) {
    const fs::path name = entry.path().filename();
    if (is_later_design(name.native()) && is_plain_folder(entry)) {
      for (const fs::directory_entry& inner : entries_in(entry)) {
        if (may_be_needed(inner.path().filename().native())) needed.push_back(name / inner.path().filename());
      }
    } else if (is_later_design(name.native()) || may_be_needed(name.native())) {
      needed.push_back(name);
    }
  }
  std::vector<std::string> ours = own_files(folder);
  std::ranges::sort(ours);
  std::erase_if(needed, [&](const std::string& file) { return std::ranges::binary_search(ours, file); });
  return needed.empty() ? std::nullopt : std::optional(std::ranges::min(needed));
}

void remove_own_files(const std::string& folder) {
  for (const fs::path file : own_files(folder)) {
    std::error_code ignored;
    fs::remove(folder / file, ignored);
    remove_emptied_folder(folder, file);
  }
}

void move_own_files(const std::string& folder, const std::string& destination) {
  const std::vector<std::string> files = own_files(folder);
  for (auto file = files.begin(); file != files.end(); ++file) {
    const std::error_code failure = move_file(*file, folder, destination);
    if (!failure) continue;
    for (auto moved = files.begin(); moved != file; ++moved) std::ignore = move_file(*moved, destination, folder);
    std::error_code not_empty;
    fs::remove(destination, not_empty);
    throw system_error(fmt::format("cannot move {}/{}", folder, *file), failure.value());
  }
}

}  // namespace aieutil::capture
