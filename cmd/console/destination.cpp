#include "console/destination.hpp"

#include <sys/stat.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::cmd {

Destination::Destination(Invocation& invocation)
    : invocation_(invocation), format_(format_from(invocation.arguments)), path_(invocation.arguments.value("output")) {
  if (path_ == "-") path_.reset();
  if (!path_) {
    const bool binary = format_ == Format::perfetto || format_ == Format::transaction;
    if (binary && invocation.environment.screen.terminal_width) {
      throw UsageError("the {} format is binary; add -o FILE, or redirect the output", name_of(format_));
    }
    return;
  }
  struct stat existing {};
  replaces_file_ = ::stat(path_->c_str(), &existing) == 0 && S_ISREG(existing.st_mode);
  if (replaces_file_ && !invocation.arguments.has("force")) {
    throw Error("the output file '{}' already exists; remove it, or add --force to overwrite it", *path_);
  }
  // Only a trial: a file kept open during the work would be left behind by a kill.
  if (replaces_file_ || existing.st_mode == 0 || S_ISDIR(existing.st_mode)) static_cast<void>(AtomicFile(*path_));
}

void Destination::render(const Rendering& rendering, Output& output, TextStyle style) const {
  if (format_ != Format::text) return rendering.data(output);
  Page page(output, style);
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
    AtomicFile file(*path_);
    render(rendering, file, {.verbose = style.verbose});
    file.commit();
  }
  Page page(out, style);
  rendering.text(page);
  if (keep_old) return;
  page.raw_line(printable(fmt::format("Successfully wrote the {} file: {}",
                                      invocation_.arguments.value("format").value_or("json"), *path_)));
}

void Destination::deliver(const Section& section) {
  deliver(Rendering{.text = section.text, .data = [&](Output& output) {
                      CsvWriter csv(output);
                      format_ == Format::csv ? section.csv(csv) : write_json(section.json(), output);
                    }});
}

}  // namespace aieutil::cmd
