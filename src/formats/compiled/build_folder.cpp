#include <algorithm>
#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "base/file_descriptor.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "formats/compiled/belonging.hpp"
#include "formats/compiled/compiled_files.hpp"
#include "formats/compiled/folder_listing.hpp"

namespace aieutil::compiled {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

/// How far below the folder given a build is looked for: `project/aie/Work`.
constexpr unsigned deepest_build = 2;
constexpr std::size_t most_choices_listed = 20;
constexpr std::string_view lowered_mlir = "input_with_addresses.mlir";

void append(Paths& paths, const Paths& more) { paths.insert(paths.end(), more.begin(), more.end()); }

template <typename Test>
Paths those_of(const Paths& paths, Test test) {
  Paths kept;
  std::ranges::copy_if(paths, std::back_inserter(kept), test);
  return kept;
}

/// Without those that `same` finds to repeat an earlier one.
template <typename Same>
Paths distinct(const Paths& paths, Same same) {
  Paths kept;
  for (const std::string& path : paths) {
    if (std::ranges::none_of(kept, [&](const std::string& earlier) { return same(earlier, path); }))
      kept.push_back(path);
  }
  return kept;
}

bool have_same_bytes(const std::string& one, const std::string& other) {
  const SharedSource first = open_source(one);
  const SharedSource second = open_source(other);
  if (first->size() != second->size()) return false;
  std::string ours(4096, '\0');
  std::string theirs = ours;
  for (std::uint64_t at = 0; at < first->size(); at += ours.size()) {
    if (first->read_at(at, ours) != second->read_at(at, theirs) || ours != theirs) return false;
  }
  return true;
}

CompiledDesign read_paths(const Paths& paths) {
  return read_compiled_design(transformed(paths, [](const std::string& path) { return open_source(path); }));
}

bool have_same_instructions(const std::string& one, const std::string& other) {
  const CompiledDesign both = read_paths({one, other});
  return both.sequences.size() == 2 && both.sequences[0].instructions == both.sequences[1].instructions;
}

/// "final_64x64" of "build/final_64x64.xclbin", and "aie_64x64" of "aie_64x64.mlir.prj/input_with_addresses.mlir".
std::string build_name(fs::path path) {
  if (path.parent_path().extension() == ".prj" && path.filename() == lowered_mlir) path = path.parent_path().stem();
  return path.stem().string();
}

/// Makefiles give the files of a build one ending: final_64x64.xclbin, insts_64x64.bin.
std::string build_ending(const std::string& path) {
  const std::string name = build_name(path);
  return name.substr(std::min(name.find('_'), name.size()));
}

/// Those of `candidates` that are named after `file` rather than after one of its `rivals`.
Paths named_after(const std::string& file, const Paths& candidates, const Paths& rivals) {
  Paths same = those_of(candidates, [&](const std::string& path) { return build_name(path) == build_name(file); });
  if (!same.empty()) return same;
  return those_of(candidates, [&](const std::string& path) {
    return build_ending(path) == build_ending(file) && std::ranges::none_of(rivals, [&](const std::string& rival) {
             return build_name(rival) == build_name(path);
           });
  });
}

[[noreturn]] void ask_which(const std::string& folder, std::string_view what, const Paths& choices) {
  std::string list = join(std::span(choices).first(std::min(choices.size(), most_choices_listed)), ", ");
  if (choices.size() > most_choices_listed) list += fmt::format(" and {} more", choices.size() - most_choices_listed);
  throw Error("{} holds {}; give one of these as well as the folder: {}", folder, count_of(choices.size(), what), list);
}

/// The folders that hold a build, at the least depth at which there are any.
std::vector<FolderListing> homes_below(const std::string& folder) {
  std::vector<FolderListing> homes;
  Paths level{folder};
  for (unsigned depth = 0; depth <= deepest_build && homes.empty(); ++depth) {
    Paths deeper;
    for (const std::string& each : level) {
      FolderListing listing = list_folder(each);
      if (!listing.builds().empty()) homes.push_back(std::move(listing));
      append(deeper, subfolders_of(each));
    }
    level = std::move(deeper);
  }
  return homes;
}

/// Takes from one folder what the files so far lack.
class BuildChooser {
 public:
  BuildChooser(std::string folder, Paths& files)
      : folder_(std::move(folder)), files_(files), named_(list_files(files)) {}

  void add_missing() {
    const std::size_t files_before = files_.size();
    choose_build();
    if (build_.empty()) return add_lone_mlir();
    if (named_.metadata.empty() && home_.binaries.empty()) append(files_, home_.metadata);
    const FolderListing chosen = list_files(files_);
    Paths configuring = chosen.binaries;
    append(configuring, chosen.pdis);
    append(configuring, chosen.cdos);
    design_ = read_paths(configuring);
    if (named_.streams.empty() && design_.sequences.empty()) add_stream();
    const std::vector<FolderListing> places = companion_folders();
    if (named_.mlirs.empty()) add_mlir(places);
    add_core_elfs(places);
    const bool is_foreign = !holds_build_ && !home_.builds().empty() && (home_.pdis.empty() || !may_be_ours(home_));
    if (is_foreign && files_.size() == files_before) {
      throw Error("{} holds another build than {}; give the files of one build", folder_, build_);
    }
  }

 private:
  void choose_build() {
    const std::vector<FolderListing> homes = homes_below(folder_);
    Paths builds;
    for (const FolderListing& home : homes) append(builds, home.builds());
    const bool is_named = !named_.binaries.empty() || !named_.pdis.empty() || !named_.cdos.empty();
    if (!is_named && builds.size() > 1) {
      builds = distinct(builds, have_same_bytes);
      const Paths paired = named_.streams.empty() ? Paths() : named_after(named_.streams.front(), builds, {});
      if (paired.size() == 1) builds = paired;
      if (builds.size() > 1) ask_which(folder_, "build", builds);
    }
    if (is_named) builds = named_.builds();
    if (!builds.empty()) build_ = builds.front();
    const auto home_by = [&](bool (*same)(const std::string&, const std::string&)) {
      return std::ranges::find_if(homes, [&](const FolderListing& each) {
        return std::ranges::any_of(each.builds(), [&](const std::string& path) { return same(path, build_); });
      });
    };
    auto home = home_by(is_same_file);
    // The file that was named may be a copy.
    if (home == homes.end()) home = home_by(have_same_bytes);
    holds_build_ = home != homes.end();
    home_ = holds_build_ ? *home : homes.size() == 1 ? homes.front() : list_folder(folder_);
    // Loose CDO files may be what the named file lacks. If it has its own, their reader compares the two.
    const bool has_only_cdos = !holds_build_ && home_.binaries.empty() && home_.pdis.empty();
    if (is_named && named_.cdos.empty() && has_only_cdos) append(files_, home_.cdos);
    if (is_named || std::ranges::count(home_.metadata, build_) != 0 || build_.empty()) return;
    append(files_, std::ranges::count(home_.cdos, build_) != 0 ? home_.cdos : Paths{build_});
  }

  void add_lone_mlir() {
    const Paths lowered = those_of(home_.mlirs, [](const fs::path& path) { return path.filename() == lowered_mlir; });
    const Paths& mlirs = lowered.empty() ? home_.mlirs : lowered;
    if (!named_.mlirs.empty()) return;
    if (mlirs.size() > 1) ask_which(folder_, "MLIR file", mlirs);
    if (mlirs.empty()) {
      throw Error("{} holds no design: no xclbin, PDI, CDO or MLIR file; give the folder that the compiler wrote to",
                  folder_);
    }
    files_.push_back(mlirs.front());
  }

  /// Whatever else the folder holds is then of this build, if it is of any.
  [[nodiscard]] bool is_only_build() const { return home_.builds().size() == (holds_build_ ? 1 : 0); }

  void add_stream() {
    if (!holds_build_ && !is_only_build()) return;
    Paths streams = named_after(build_, home_.streams, home_.builds());
    if (streams.empty() && is_only_build()) streams = home_.streams;
    streams = distinct(streams, have_same_instructions);
    if (streams.size() > 1) ask_which(folder_, "instruction stream", streams);
    append(files_, streams);
  }

  /// Whether a compiler's working folder has the PDI of this build, or has none to tell by.
  [[nodiscard]] bool may_be_ours(const FolderListing& place) const {
    return place.pdis.empty() || std::ranges::any_of(place.pdis, [&](const std::string& path) {
             const Configuration theirs = read_paths({path}).configurations.at(0);
             return std::ranges::any_of(design_.configurations, [&](const Configuration& ours) {
               return is_part_of(theirs, ours) && is_part_of(ours, theirs);
             });
           });
  }

  [[nodiscard]] std::vector<FolderListing> companion_folders() const {
    std::vector<FolderListing> places;
    for (const std::string& inner : subfolders_of(home_.folder)) {
      if (!inner.ends_with(".prj") && !is_folder(inner + "/ps/c_rts")) continue;
      if (FolderListing place = list_folder(inner); may_be_ours(place)) places.push_back(std::move(place));
    }
    places.push_back(home_);
    return places;
  }

  void add_mlir(const std::vector<FolderListing>& places) {
    Paths mlirs;
    for (const FolderListing& place : places) {
      const Paths lowered = those_of(place.mlirs, [](const fs::path& path) { return path.filename() == lowered_mlir; });
      if (lowered.empty() || (place.pdis.empty() ? !is_only_build() : !may_be_ours(place))) continue;
      append(mlirs, lowered);
    }
    if (mlirs.empty() && (holds_build_ || home_.builds().empty())) {
      mlirs = is_only_build() ? home_.mlirs : named_after(build_, home_.mlirs, home_.builds());
    }
    mlirs = distinct(mlirs, have_same_bytes);
    if (mlirs.size() > 1) mlirs = named_after(build_, mlirs, home_.builds());
    // MLIR only adds names, so if several files could be meant, go without and do not ask the user.
    if (mlirs.size() == 1) append(files_, mlirs);
  }

  void add_core_elfs(const std::vector<FolderListing>& places) {
    const Configuration* configuration =
        first_configuration(design_, design_.sequences.empty() ? nullptr : design_.sequences.data());
    if (configuration == nullptr) return;
    const RegisterImage image(*configuration);
    std::set<std::optional<Tile>> served{std::nullopt};
    for (const std::string& path : named_.core_elfs) served.insert(tile_of_core_file(path, design_.geometry));
    for (const FolderListing& place : places) {
      for (const std::string& path : place.core_elfs) {
        const std::optional<Tile> tile = tile_of_core_file(path, design_.geometry);
        if (served.contains(tile) || !is_program_of(Elf(*open_source(path)), image, *tile)) continue;
        served.insert(tile);
        files_.push_back(path);
      }
    }
  }

  std::string folder_;
  Paths& files_;
  FolderListing named_;
  /// The file that names the build; empty if there is none.
  std::string build_;
  FolderListing home_;
  bool holds_build_ = false;
  CompiledDesign design_;
};

}  // namespace

std::vector<std::string> files_of_build(const std::vector<std::string>& paths) {
  Paths files = those_of(paths, [](const std::string& path) { return !is_folder(path); });
  for (const std::string& folder : those_of(paths, is_folder)) BuildChooser(folder, files).add_missing();
  return files;
}

}  // namespace aieutil::compiled
