#pragma once

#include <string>
#include <vector>

namespace aieutil::compiled {

/// The files of a design among some paths, by kind and in order of name.
struct FolderListing {
  std::string folder;
  /// xclbins and full ELF files: what an application loads.
  std::vector<std::string> binaries;
  std::vector<std::string> pdis;
  std::vector<std::string> cdos;
  std::vector<std::string> streams;
  std::vector<std::string> core_elfs;
  std::vector<std::string> mlirs;
  /// Vitis's JSON files.
  std::vector<std::string> metadata;

  /// One file for each build that it holds. Loose CDO files are one build, named by the first.
  [[nodiscard]] std::vector<std::string> builds() const;
};

/// Files that the user named, told apart by content.
[[nodiscard]] FolderListing list_files(const std::vector<std::string>& paths);

/// Those in the folder itself, or for Vitis's Work folder those in their usual places.
[[nodiscard]] FolderListing list_folder(const std::string& folder);

/// In order of name, without hidden ones. Throws `Error` if the folder cannot be read.
[[nodiscard]] std::vector<std::string> subfolders_of(const std::string& folder);

/// `paths` with each folder replaced by the files of its one build: mlir-aie's build folder, an entry of IRON's cache,
/// Vitis's Work folder, or a folder just above one of these. Files that other builds left there are passed over.
/// A file among `paths` chooses the build, and stands in for the folder's own of its kind.
/// Throws `Error`, with a list, if that leaves several builds.
[[nodiscard]] std::vector<std::string> files_of_build(const std::vector<std::string>& paths);

}  // namespace aieutil::compiled
