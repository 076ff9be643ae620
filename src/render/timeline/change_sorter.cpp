#include "render/timeline/change_sorter.hpp"

#include <algorithm>
#include <queue>

namespace aieutil::timeline {
namespace {

constexpr std::size_t changes_per_batch = 1024;
constexpr std::string_view scratch_name = "a scratch file for the VCD";

class ChangeReader {
 public:
  explicit ChangeReader(const Source& source) : source_(&source) { refill(); }

  [[nodiscard]] bool done() const { return position_ == batch_.size(); }
  [[nodiscard]] const Change& current() const { return batch_[position_]; }
  void advance() {
    if (++position_ == batch_.size()) refill();
  }

 private:
  void refill() {
    batch_.resize(changes_per_batch);
    const std::size_t bytes =
        source_->read_at(offset_, {reinterpret_cast<char*>(batch_.data()), batch_.size() * sizeof(Change)});
    offset_ += bytes;
    batch_.resize(bytes / sizeof(Change));
    position_ = 0;
  }

  const Source* source_;
  std::uint64_t offset_ = 0;
  std::vector<Change> batch_;
  std::size_t position_ = 0;
};

/// A scratch file of what `produce` hands to its consumer.
template <typename Produce>
SharedSource store_changes(Produce produce) {
  FileDescriptor file = open_scratch_file();
  produce([&](std::span<const Change> changes) {
    write_all(file.get(), {reinterpret_cast<const char*>(changes.data()), changes.size_bytes()}, scratch_name);
  });
  return file_source(std::string(scratch_name), std::move(file));
}

}  // namespace

void ChangeSorter::sort_held() {
  std::stable_sort(held_.begin(), held_.end(), [](const Change& a, const Change& b) { return a.time < b.time; });
}

void ChangeSorter::spill() {
  sort_held();
  files_.push_back({.changes = store_changes([&](const Consumer& write) { write(held_); })});
  held_.clear();
  while (files_.size() >= most_merged_ && files_[files_.size() - most_merged_].level == files_.back().level) {
    SortedFile merged{
        .changes = store_changes([&](const Consumer& write) { merge(std::span(files_).last(most_merged_), write); }),
        .level = files_.back().level + 1};
    files_.resize(files_.size() - most_merged_);
    files_.push_back(std::move(merged));
  }
}

void ChangeSorter::merge(std::span<const SortedFile> files, const Consumer& consume) {
  using Head = std::pair<std::uint64_t, std::size_t>;  // A reader's next time, and its index.
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  std::vector<ChangeReader> readers;
  for (const SortedFile& file : files) {
    const ChangeReader& reader = readers.emplace_back(*file.changes);
    if (!reader.done()) heads.emplace(reader.current().time, readers.size() - 1);
  }
  std::vector<Change> batch;
  while (!heads.empty()) {
    const std::size_t index = heads.top().second;
    heads.pop();
    ChangeReader& reader = readers[index];
    // Files overlap little in time, so one usually stays in front for long.
    do {
      batch.push_back(reader.current());
      reader.advance();
      if (batch.size() < changes_per_batch) continue;
      consume(batch);
      batch.clear();
    } while (!reader.done() && (heads.empty() || Head{reader.current().time, index} < heads.top()));
    if (!reader.done()) heads.emplace(reader.current().time, index);
  }
  consume(batch);
}

void ChangeSorter::drain(const Consumer& consume) {
  if (files_.empty()) {
    sort_held();
    consume(held_);
    return;
  }
  spill();
  merge(files_, consume);
}

}  // namespace aieutil::timeline
