// Reports of the array's state, as one snapshot and as two, and a core dump whose registers are the input.
#include <cstring>

#include "analysis/diagnosis/bottleneck.hpp"
#include "analysis/status/array_reports.hpp"
#include "formats/status/saved_state.hpp"
#include "formats/status/status_file.hpp"
#include "support/fuzzing.hpp"

using namespace aieutil;

namespace {

/// One column, in which every tile repeats the input from a place of its own.
class RepeatingDump final : public Source {
 public:
  explicit RepeatingDump(std::string bytes) : bytes_(std::move(bytes)) {}
  [[nodiscard]] std::string name() const override { return "dump"; }
  [[nodiscard]] std::uint64_t size() const override { return 6 << 20; }
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const override {
    for (char& byte : buffer) byte = bytes_[offset++ % bytes_.size()];
    return buffer.size();
  }

 private:
  std::string bytes_;
};

void explain(const Capture& capture) {
  for (const auto report : {status::aiemem_report, status::aieshim_report})
    (void)report(capture.snapshots.back(), capture.context, {});
  (void)status::aie_report(capture.snapshots.back(), capture.context, {});
  (void)diagnosis::analyse({.snapshots = capture.snapshots, .routes = capture.routes.value_or(status::Routes{})},
                           capture.context, {});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return testing::fuzz_reader(data, size, [size](const SharedSource& source) {
    Capture capture;
    if (status::looks_like_status_json(*source) || status::looks_like_status_text(*source)) {
      capture.state_files.assign(1 + size % 2, source);
      status::read_state_files(capture);
    } else {
      status::add_core_dump(std::make_shared<RepeatingDump>(source->head(size) + '\0'),
                            status::SnapshotOrigin::timeout_dump, capture);
    }
    explain(capture);
  });
}
