#include "errors/saved_log.hpp"

#include <algorithm>
#include <iterator>

#include "base/text_source.hpp"
#include "boards/kernel_log.hpp"
#include "boards/log_time.hpp"
#include "boards/scan.hpp"

namespace aieutil::errors {
namespace {

/// An application may fill a console for a long time before the kernel says anything.
constexpr std::size_t recognition_window = 1 << 20;

bool is_kernel_line(std::string_view line) {
  const boards::LineTime time = boards::time_of_line(line);
  if (time.uptime) return true;
  const bool is_dated = time.wall_time || !time.local_time.empty();
  if (is_dated && (line.starts_with('[') || boards::mentions(line, "kernel:"))) return true;
  const std::optional<boards::PhraseMatch> match = boards::find_phrase(line);
  return match && match->phrase != boards::Phrase::xdna_module && match->phrase != boards::Phrase::xdna_category;
}

}  // namespace

bool looks_like_kernel_log(const Source& source) {
  std::string head = source.head(recognition_window);
  const Encoding encoding = detect_encoding(head);
  if (encoding == Encoding::utf16_little || encoding == Encoding::utf16_big) head.resize(head.size() / 2 * 2);
  LineReader lines(memory_source(source.name(), std::move(head)));
  while (const std::optional<std::string_view> line = lines.next()) {
    if (is_kernel_line(*line)) return true;
  }
  return false;
}

ErrorLog read_kernel_log(const SharedSource& source) {
  boards::KernelLogParser parser(source->name());
  LineReader lines(source);
  while (const std::optional<std::string_view> line = lines.next()) parser.add_line(*line);
  return std::move(parser).finish();
}

void merge(ErrorLog& log, ErrorLog more) {
  if (log.records.empty()) std::swap(log.records, more.records);
  std::ranges::move(more.records, std::back_inserter(log.records));
  std::ranges::move(more.sources, std::back_inserter(log.sources));
  log.design_loaded = std::max(log.design_loaded, more.design_loaded);
  log.read_at = std::max(log.read_at, more.read_at);
  if (!log.boot_time) log.boot_time = more.boot_time;
}

}  // namespace aieutil::errors
