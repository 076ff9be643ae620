#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "driver/device.hpp"
#include "driver/trace_mover.hpp"
#include "model/changes.hpp"

namespace aieutil {

/// Where a configuration is put together before any register changes, which is what makes `configure` all or nothing.
/// Reads see the device through the writes staged so far. Writes are listed, each with its undoing. Counters,
/// selectors and channels come from here too, so profile, trace and the application never collide.
///
/// Reservations and buffers are real at once; whatever has not been handed over by `finish` is given back.
class Staging final : public RegisterAccess {
 public:
  enum class Mode : std::uint8_t { apply, dry_run };

  /// Plans for an array that is not at hand: registers read as after a design's load, and the resources that AMD's
  /// driver always takes are taken.
  explicit Staging(Geometry geometry);
  /// The caller holds a `DeviceStep` while this lives. A dry run only reads.
  Staging(Device& device, Geometry geometry, Mode mode);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() override;

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] bool has_device() const { return device_ != nullptr; }
  /// False if registers say nothing about the design, such as its routes.
  [[nodiscard]] bool knows_design() const { return has_device() || !top_rows_.empty(); }
  [[nodiscard]] bool is_gated(Tile tile);

  [[nodiscard]] std::uint32_t read(Tile tile, Offset offset) override;
  void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) override;
  /// Something to do when the configuration is taken off, beyond putting registers back: stopping a channel, say.
  /// It is done before the writes staged so far are undone.
  void on_undo(RegisterWrite write);

  /// One of `kind` that is neither reserved nor, going by its registers, in use. A trace unit is judged by its
  /// reservation alone.
  [[nodiscard]] std::optional<std::uint8_t> take(Unit unit, ResourceKind kind);
  /// A broadcast channel that is free, in the same sense, in all of `units`.
  [[nodiscard]] std::optional<std::uint8_t> take_broadcast(std::span<const Unit> units);

  [[nodiscard]] BufferId create_buffer(std::uint64_t bytes);
  [[nodiscard]] MoverBuffer create_buffer(const TraceMover& mover, std::uint64_t bytes);
  /// For looking only. Null without a device, or if it has no PL.
  [[nodiscard]] MoverAccess* movers() { return device_ != nullptr ? device_->movers() : nullptr; }
  void write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor, BufferId buffer);

  /// Without a device: a write that the design makes, and a tile that it uses. Once one is known, those above the
  /// highest of each column count as gated.
  void assume(const RegisterWrite& write) { overlay(write); }
  void assume_clock(Tile tile) { top_rows_[tile.column] = std::max(top_rows_[tile.column], tile.row); }
  /// Makes the array look as it will once `previous` is off it, and its resources available to `take`.
  void replace(const Holdings& previous);
  /// Keeps off what another configuration of ours holds. It matters in a dry run, which asks no resource manager.
  void respect(const Holdings& other);
  /// Hands over what was staged since the last call. Later reads still see it.
  [[nodiscard]] Changes finish();

 private:
  using Address = std::pair<Tile, Offset>;

  void stage_undo(const RegisterWrite& write);
  void overlay(const RegisterWrite& write);
  [[nodiscard]] bool in_use(Resource resource);
  [[nodiscard]] bool is_available(Resource resource);
  [[nodiscard]] bool reserves() const { return device_ != nullptr && mode_ == Mode::apply; }
  void hold(Resource resource);

  Device* device_ = nullptr;
  Geometry geometry_;
  Mode mode_ = Mode::dry_run;
  std::map<Address, std::uint32_t> registers_;
  std::map<Tile, bool> gated_;
  std::map<ArrayColumn, AbsoluteRow> top_rows_;
  Changes changes_;
  std::set<Resource> taken_;
  /// Still reserved for the configuration being replaced.
  std::set<Resource> inherited_;
  /// Reserved here and not handed over.
  std::set<Resource> reserved_;
  std::uint64_t planned_buffers_ = 0;
};

/// For giving something back in a destructor. If it fails twice it is left: the design is then gone, or the device is
/// failing in ways that the user is told of anyway.
void try_twice(const std::function<void()>& action) noexcept;

/// Makes each write, in the caller's step.
void apply_writes(std::span<const RegisterWrite> writes, Device& device);

}  // namespace aieutil
