#pragma once

// What one run does to the registers, without playing it: the tasks that it queues and the tokens that it awaits.

#include <map>
#include <optional>
#include <vector>

#include "array/compiled_design.hpp"
#include "array/descriptor.hpp"
#include "array/register_image.hpp"

namespace aieutil::check {

struct QueuedDescriptor {
  std::uint8_t id = 0;
  Descriptor descriptor;
  bool is_patched = false;
};

/// When something happens. Nothing for the configuration.
struct Moment {
  std::size_t place = 0;  ///< In `InstructionSequence::instructions`.
  std::uint32_t index = 0;
};

struct Task {
  std::optional<Moment> at;
  /// As they are when it is queued. It ends early at one whose words the files lack.
  std::vector<QueuedDescriptor> chain;
  bool is_whole = false;
  bool is_endless = false;
  unsigned passes = 1;
  bool has_token = false;

  /// Of all passes.
  [[nodiscard]] std::uint64_t bytes() const;
};

struct ChannelUse {
  std::vector<Task> tasks;
  std::vector<Moment> waits;
};

/// The part of a run from one configuration to the next.
struct Stretch {
  /// The places of its instructions end before this.
  std::size_t end = 0;
  /// At its end.
  RegisterImage registers;
  std::map<TileChannel, ChannelUse> channels;
  /// The registers of the locks that instructions set.
  std::vector<std::pair<Tile, Offset>> locks_set;
  /// It has an operation that is not understood, or its configuration is missing.
  bool has_gaps = false;
  /// Those of its configuration, as a measure of what it cost.
  std::uint64_t configured_words = 0;

  [[nodiscard]] const std::vector<Task>& tasks_of(TileChannel on) const;
};

/// The stretch that begins at place `first`, which is 0 or that of a load. `sequence` may be null.
[[nodiscard]] Stretch survey(const compiled::CompiledDesign& design, const compiled::InstructionSequence* sequence,
                             std::size_t first = 0);
void survey(const compiled::CompiledDesign& design, const compiled::InstructionSequence* sequence,
            const std::function<void(Stretch&)>& take);

}  // namespace aieutil::check
