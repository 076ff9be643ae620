#include "console/destination.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/file_descriptor.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "formats/capture/capture_reader.hpp"
#include "render/html/overview.hpp"
#include "render/writers/terminal_page.hpp"

namespace aieutil::cmd {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_to_replace_input(const std::string& output) {
  throw Error("{} is an input of this command, so not even --force replaces it; choose another name", output);
}

/// The files and folders that the command line gives to be read.
std::vector<std::string> named_inputs(const Arguments& arguments) {
  std::vector<std::string> paths = arguments.operands;
  for (const Flag& flag : arguments.command->flags) {
    if (flag.name == "output" || (flag.kind != ValueKind::file && flag.kind != ValueKind::folder)) continue;
    for (const std::string& path : arguments.all(flag.name)) paths.push_back(path);
  }
  std::ranges::replace(paths, "-", "/dev/stdin");
  return paths;
}

/// Not even --force replaces what this command reads, or a part of any capture.
void require_no_input(const std::string& output, const Arguments& arguments) {
  for (const std::string& input : named_inputs(arguments)) {
    if (is_same_file(output, input)) refuse_to_replace_input(output);
  }
  const fs::path file = fs::canonical(output);
  if (capture::belongs_to_capture(file.parent_path(), file.filename().string())) {
    throw Error("{} is part of a capture, so not even --force replaces it; choose another name", output);
  }
}

}  // namespace

Destination::Destination(Invocation& invocation)
    : invocation_(invocation), format_(format_from(invocation.arguments)), path_(invocation.arguments.value("output")) {
  if (path_ == "-" || (path_ && names_descriptor(*path_) && is_same_file(*path_, "/dev/stdout"))) path_.reset();
  if (!path_) {
    const bool binary = format_ == Format::perfetto || format_ == Format::transaction;
    if (binary && invocation.environment.screen.terminal_width) {
      throw UsageError("the {} format is binary; add -o FILE, or redirect the output", name_of(format_));
    }
    if (format_ == Format::html && invocation.environment.screen.terminal_width)
      throw UsageError("the html format is for a browser; add -o FILE, or redirect the output");
    return;
  }
  struct stat existing {};
  replaces_file_ = ::stat(path_->c_str(), &existing) == 0 && S_ISREG(existing.st_mode) && !names_descriptor(*path_);
  if (replaces_file_) require_no_input(*path_, invocation.arguments);
  if (replaces_file_ && !invocation.arguments.has("force")) {
    throw Error("the output file '{}' already exists; remove it, or add --force to overwrite it", *path_);
  }
  // Only a trial: a file kept open during the work would be left behind by a kill.
  if (replaces_file_ || existing.st_mode == 0 || S_ISDIR(existing.st_mode)) static_cast<void>(AtomicFile(*path_));
}

void Destination::render(const Rendering& rendering, Output& output, TextStyle style) const {
  if (format_ != Format::text) return rendering.data(output);
  TerminalPage page(output, style);
  rendering.text(page);
}

void Destination::deliver(const Rendering& rendering) {
  Output& out = invocation_.environment.out;
  const TextStyle style = invocation_.text_style();
  if (!path_) return render(rendering, out, style);

  const bool keep_old = replaces_file_ && invocation_.status == exit_failed;
  if (keep_old) {
    invocation_.tell(Severity::note, fmt::format("{} was left as it was", *path_));
  } else {
    // Some inputs are not named on the command line: an xrt.ini that was found, the files of a build folder.
    if (replaces_file_ && was_opened_as_source(*path_)) refuse_to_replace_input(*path_);
    AtomicFile file(*path_);
    render(rendering, file, {.verbose = style.verbose});
    file.commit();
  }
  TerminalPage page(out, style);
  rendering.text(page);
  if (keep_old) return;
  page.raw_line(printable(fmt::format("Successfully wrote the {} file: {}",
                                      invocation_.arguments.value("format").value_or("json"), *path_)));
}

void Destination::deliver(const Section& section, const std::function<void(html::Overview&)>& add_pictures) {
  const auto write_html = [&](Output& output) {
    html::Overview overview{.subject = join(invocation_.arguments.operands, ", ")};
    if (add_pictures) add_pictures(overview);
    html::write_page(overview, section.text, invocation_.arguments.has("verbose"), output);
  };
  if (format_ == Format::html) return deliver(Rendering{.text = section.text, .data = write_html});
  deliver(Rendering{.text = section.text, .data = [&](Output& output) {
                      CsvWriter csv(output);
                      format_ == Format::csv ? section.csv(csv) : write_json(section.json(), output);
                    }});
}

}  // namespace aieutil::cmd
