#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arch/events.hpp"
#include "driver/device_facts.hpp"
#include "model/design.hpp"

namespace aieutil::status {

// In all of these an empty optional is a register that the device refused, or that the generation lacks.

struct CoreState {
  std::uint32_t status = 0;
  std::optional<std::uint32_t> program_counter;
  std::optional<std::uint32_t> link_register;
  std::optional<std::uint32_t> stack_pointer;

  friend bool operator==(const CoreState&, const CoreState&) = default;
  static void fields(auto& self, auto& field) {
    field("status", self.status);
    field("program_counter", self.program_counter);
    field("link_register", self.link_register);
    field("stack_pointer", self.stack_pointer);
  }
};

struct DescriptorState {
  std::uint8_t index = 0;
  /// As many as the tile's descriptors have.
  std::vector<std::uint32_t> registers;

  static void fields(auto& self, auto& field) {
    field("index", self.index);
    field("registers", self.registers);
  }
};

struct ChannelState {
  DmaChannel channel;
  /// The whole status register, which on the first generation serves both channels of a direction.
  std::uint32_t status = 0;
  std::optional<std::uint32_t> write_count;
  /// The current descriptor, those that follow it, then those that lead to it. An idle channel names the last one
  /// that it used, or descriptor 0.
  std::optional<std::vector<DescriptorState>> descriptors;

  static void fields(auto& self, auto& field) {
    DmaChannel::fields(self.channel, field);
    field("status", self.status);
    field("write_count", self.write_count);
    field("descriptors", self.descriptors);
  }
};

/// The sticky bits that say which events a module has raised since they were last cleared.
struct RaisedEvents {
  Module module = Module::core;
  std::vector<std::uint32_t> words;

  [[nodiscard]] bool contains(EventId event) const;
  friend bool operator==(const RaisedEvents&, const RaisedEvents&) = default;
  static void fields(auto& self, auto& field) {
    field("module", self.module);
    field("words", self.words);
  }
};

struct TileState {
  Tile tile;
  /// Nothing else was read of a gated tile.
  bool gated = false;
  std::optional<Cycles> timer;
  std::optional<CoreState> core;
  std::vector<ChannelState> channels;
  /// By lock number; see `DmaRegisters::lock_value`.
  std::vector<std::uint8_t> locks;
  std::vector<RaisedEvents> events;
  /// The words in the two DMA FIFOs of a first-generation core tile.
  std::vector<std::uint32_t> fifo_words;

  /// Null if that module's bits were not read.
  [[nodiscard]] const RaisedEvents* events_of(Module module) const;
  static void fields(auto& self, auto& field) {
    Tile::fields(self.tile, field);
    field("gated", self.gated);
    field("timer", self.timer);
    field("core", self.core);
    field("channels", self.channels);
    field("locks", self.locks);
    field("events", self.events);
    field("fifo_words", self.fifo_words);
  }
};

/// Whether an interface port has moved a word since the previous snapshot.
struct PortActivity {
  TilePort port;
  bool moved = false;

  static void fields(auto& self, auto& field) {
    field("port", self.port);
    field("moved", self.moved);
  }
};

enum class SnapshotOrigin : std::uint8_t {
  device,
  /// A saved `examine -r aie`.
  our_report,
  /// That of xbutil, or XRT's status file. A channel that has tasks is only called idle or running there.
  xrt_report,
  core_dump,
  /// The core dump that the driver took when a job had made no progress for its whole time limit.
  timeout_dump,
};

/// The registers that tell what a partition is doing at one moment.
struct ArraySnapshot {
  static constexpr unsigned present_version = 1;

  unsigned version = present_version;
  /// Not stored: a capture's own snapshots are a device's.
  SnapshotOrigin origin = SnapshotOrigin::device;
  Geometry geometry;
  Nanoseconds uptime;
  /// In order. A core tile is left out if the design does not name it and nothing in it is in use.
  std::vector<TileState> tiles;
  /// The ports that were watched, which is done only while the tiles stand still.
  std::vector<PortActivity> ports;
  /// On an NPU, straight after the tiles were read.
  std::optional<JobCounts> jobs;
  /// What the device said when it first refused a register.
  std::optional<std::string> refusal;

  /// Null for a tile that was left out.
  [[nodiscard]] const TileState* find(Tile tile) const;
  static void fields(auto& self, auto& field) {
    field("version", self.version);
    field("geometry", self.geometry);
    field("uptime_ns", self.uptime);
    field("tiles", self.tiles);
    field("ports", self.ports);
    field("jobs", self.jobs);
    field("refusal", self.refusal);
  }
  void validate(const JsonField& field) const;
};

}  // namespace aieutil::status
