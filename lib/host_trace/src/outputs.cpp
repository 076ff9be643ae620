#include "outputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "manners.hpp"
#include "rings.hpp"

namespace aieutil::host_trace::detail {
namespace {

file::Opening opening_of_new_trace() {
  file::Opening opening{.header = {.version = file::version,
                                   .process_id = static_cast<std::uint64_t>(::getpid()),
                                   .started_ns = static_cast<std::int64_t>(monotonic_ns())},
                        .relations = {.run = this_run()}};
  std::ranges::copy(file::magic, opening.header.magic);
  std::string_view(program_invocation_short_name).copy(opening.header.program, sizeof opening.header.program);
  return opening;
}

SmallBlock name_block(std::uint16_t name) { return {file::BlockType::name, bytes_of(name), name_text(name)}; }

}  // namespace

SmallBlock::SmallBlock(file::BlockType type, std::string_view body, std::string_view more_body) {
  const file::BlockHead head{.type = type, .bytes = static_cast<std::uint32_t>(body.size() + more_body.size())};
  for (const std::string_view piece : {bytes_of(head), body, more_body})
    size_ += piece.copy(bytes_.data() + size_, bytes_.size() - size_);
}

Outputs::Outputs(FileThread& file_thread) : file_thread_(file_thread), opening_(opening_of_new_trace()) {}

bool Outputs::open(Destination destination) {
  destination_ = std::move(destination);
  if (destination_.pattern.empty()) {
    report_to(destination_.origin.get(), opening_);
    if (!destination_.origin) destination_.origin = std::make_shared<Origin>(opening_.header, nullptr);
    return true;
  }
  bool begun = false;
  file_thread_.run([&] { begun = files_.begin(destination_, opening_, max_file_bytes_); });
  return begun;
}

Destination Outputs::destination_of_children() const {
  Destination destination = destination_;
  // Child processes cannot put their files next to /dev/null or /dev/stdout.
  if (files_.is_stream() && destination.pattern.starts_with("/dev/")) destination.pattern.clear();
  return destination;
}

std::size_t Outputs::block_bytes() const {
  return std::min<std::uint64_t>(file::most_block_bytes, max_file_bytes_ / 4);
}

template <typename Send>
void Outputs::repeat_names(Send send) const {
  for (std::uint16_t name = 0; std::size_t{name} < defined_.size(); ++name) {
    if (defined_[name]) send(name_block(name).bytes());
  }
}

bool Outputs::write_to_file(std::string_view block) {
  // A part takes at least as much new as it repeats, or very many names would make a part of every block. Two blocks
  // may still have to end it: `finished`, and `continued` if that is taken back.
  const bool full = files_.size() + block.size() + 2 * sizeof(file::BlockHead) > max_file_bytes_ &&
                    files_.size() > 2 * name_bytes_ && !files_.is_stream();
  if (full) {
    ++opening_.header.part;
    if (!files_.rotate(opening_)) return false;
    repeat_names([&](std::string_view name) { files_.append(name); });
  }
  return files_.append(block);
}

void Outputs::write_to_sink(std::string_view bytes) {
  try {
    if (disowned_ || !sink_ || sink_->write(bytes)) return;
    complain("the bound output refused a write, and gets no more");
  } catch (...) {
    complain("the bound output threw an exception, and gets no more");
  }
  sink_.reset();
}

void Outputs::bind(std::shared_ptr<Sink> sink) {
  if (!sealed_) write_to_sink(bytes_of(finished_block));
  sink_ = std::move(sink);
  if (!sink_) return;
  file::Opening first_part = opening_;
  first_part.header.part = 0;
  write_to_sink(bytes_of(first_part));
  repeat_names([&](std::string_view name) { write_to_sink(name); });
  if (sealed_) write_to_sink(bytes_of(finished_block));
}

void Outputs::define_name(std::uint16_t name) {
  const SmallBlock block = name_block(name);
  write(block.bytes());
  defined_[name] = true;
  name_bytes_ += block.bytes().size();
}

bool Outputs::write(std::string_view block) {
  sealed_ = false;
  write_to_sink(block);
  if (disowned_) return false;
  if (destination_.pattern.empty()) return true;
  bool written = false;
  file_thread_.run([&] { written = write_to_file(block); });
  return written;
}

void Outputs::write_count_of_others() {
  const bool is_origin = opening_.relations.origin_process_id == 0 && destination_.origin;
  const std::uint32_t others = is_origin ? destination_.origin->count_to_write() : 0;
  if (std::exchange(others_written_, others) != others)
    write(SmallBlock(file::BlockType::others, bytes_of(others)).bytes());
}

void Outputs::seal() {
  if (std::exchange(sealed_, true)) return;
  write_to_sink(bytes_of(finished_block));
  if (!disowned_ && !destination_.pattern.empty()) file_thread_.run([&] { files_.seal(); });
}

// Any block will do, and this one says nothing new.
void Outputs::unseal() {
  if (sealed_) write(SmallBlock(file::BlockType::others, bytes_of(others_written_)).bytes());
}

void Outputs::close_files() {
  if (!disowned_) file_thread_.run([&] { files_.close(); });
}

void Outputs::release() {
  if (disowned_) return;
  file_thread_.run([&] { files_.release(); });
  sink_.reset();
}

}  // namespace aieutil::host_trace::detail
