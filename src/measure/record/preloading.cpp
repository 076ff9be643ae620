#include <elf.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "measure/record/application.hpp"
#include "measure/record/pausing.hpp"
#include "plan/ini/ini_search.hpp"
#include "preload/protocol.h"

namespace aieutil::record {
namespace {

template <typename Header>
std::optional<Header> header_at(const Source& file, std::uint64_t offset) {
  Header header{};
  const bool is_whole =
      offset < file.size() && file.read_at(offset, {reinterpret_cast<char*>(&header), sizeof header}) == sizeof header;
  return is_whole ? std::optional(header) : std::nullopt;
}

/// False for a script, and for what cannot be read.
bool is_linked_statically(const std::string& path) {
  try {
    const SharedSource file = open_source(path);
    const std::optional<Elf64_Ehdr> elf = header_at<Elf64_Ehdr>(*file, 0);
    if (!elf || file->head(SELFMAG) != ELFMAG || elf->e_ident[EI_CLASS] != ELFCLASS64) return false;
    for (std::uint64_t index = 0; index < elf->e_phnum; ++index) {
      const std::optional<Elf64_Phdr> segment = header_at<Elf64_Phdr>(*file, elf->e_phoff + index * elf->e_phentsize);
      if (!segment || segment->p_type == PT_INTERP) return false;
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool gains_privilege(const std::string& path, const struct stat& status) {
  return ((status.st_mode & S_ISUID) != 0 && status.st_uid != ::getuid()) ||
         ((status.st_mode & S_ISGID) != 0 && status.st_gid != ::getgid()) ||
         (::getuid() != 0 && ::getxattr(path.c_str(), "security.capability", nullptr, 0) > 0);
}

/// NAME=VALUE, with `addition` after what the variable holds already.
std::string extended(const char* name, std::string_view addition) {
  const char* present = std::getenv(name);
  if (present == nullptr || *present == '\0') return fmt::format("{}={}", name, addition);
  return fmt::format("{}={}:{}", name, present, addition);
}

}  // namespace

std::optional<std::string> obstacle_to_preloading(const std::optional<std::string>& library,
                                                  const std::string& command) {
  if (!library) return "libaieutil-preload.so is not installed with aieutil";
  const std::string path = settings::program_path(command);
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  if (gains_privilege(path, status))
    return fmt::format("{} gains privileges, and so takes no preloaded library", quote(command));
  if (is_linked_statically(path))
    return fmt::format("{} is linked statically, and so takes no preloaded library", quote(command));
  return std::nullopt;
}

CallWatch::CallWatch(const PrivateFolder& folder, std::string library, const boards::DriverCalls& calls)
    : listener_(folder.path_of("calls"), SOCK_SEQPACKET) {
  // The dynamic linker has no way to quote these two.
  if (library.find_first_of(" :") != std::string::npos) {
    const std::string link = folder.path_of("preload.so");
    if (::symlink(library.c_str(), link.c_str()) != 0) throw system_error("cannot create " + link, errno);
    library = link;
  }
  const std::string numbers = join_each(calls.numbers(), "", [](auto number) { return fmt::format("{:02x}", number); });
  variables_ = {extended("LD_PRELOAD", library),
                // Or a program with GCC's address sanitizer would refuse to start.
                extended("ASAN_OPTIONS", "verify_asan_link_order=0"),
                fmt::format(AIEUTIL_PAUSE_VARIABLE "={}:{}:{}", calls.driver(), numbers, listener_.path())};
}

bool CallWatch::library_loads() const {
  Application trial({"/bin/sh", "-c", ":"}, variables_);
  while (!trial.status()) ::usleep(200);
  return trial.status() == 0;
}

}  // namespace aieutil::record
