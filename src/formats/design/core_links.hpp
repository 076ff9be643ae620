#pragma once

#include <map>
#include <set>
#include <vector>

#include "array/dma_setup.hpp"
#include "formats/design/core_survey.hpp"
#include "model/design.hpp"

namespace aieutil::design {

/// Finds the DMA channel or core at the other end of each lock that a core acquires, from registers and without MLIR.
class LinkFinder {
 public:
  /// `image` must outlive the finder. `tasks` are those that the design starts.
  LinkFinder(const RegisterImage& image, const Geometry& geometry, const std::vector<compiled::QueuedTask>& tasks);

  /// The locks that the tile's own DMA releases, as its core numbers them.
  [[nodiscard]] std::set<std::uint8_t> locks_of_own_dma(Tile core) const;
  [[nodiscard]] std::vector<CoreLink> links_of(Tile core, const std::map<Tile, CoreSurvey>& surveys,
                                               const std::vector<BufferName>& names) const;

 private:
  using Lock = std::pair<Tile, std::uint8_t>;
  struct Channel {
    DmaChannel channel;
    std::set<std::uint64_t> addresses;
  };

  [[nodiscard]] CoreLink link_of_channel(Tile core, Tile owner, const Channel& channel,
                                         const std::vector<BufferName>& names) const;
  [[nodiscard]] CoreLink link_of_shared_lock(Tile core, Lock lock, const std::map<Tile, CoreSurvey>& surveys,
                                             const std::vector<BufferName>& names) const;
  [[nodiscard]] std::string only_shared_fifo(Tile tile, const std::vector<BufferName>& names) const;
  [[nodiscard]] unsigned initial_value(Lock lock) const;

  const RegisterImage& image_;
  Geometry geometry_;
  /// By the lock that they release.
  std::map<Lock, Channel> channels_;
};

}  // namespace aieutil::design
