#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "driver/device.hpp"

namespace aieutil::testing {

/// Counts the register accesses that pass through it to another device.
class CountingDevice : public Device {
 public:
  explicit CountingDevice(Device& inner) : inner_(inner) {}

  std::uint64_t reads = 0;
  std::uint64_t writes = 0;
  /// It may throw, and the write is then not made.
  std::function<void(Tile, Offset)> before_write = [](Tile /*tile*/, Offset /*offset*/) {};

  std::uint32_t read(Tile tile, Offset offset) override {
    ++reads;
    return inner_.read(tile, offset);
  }
  void write(Tile tile, Offset offset, std::uint32_t value) override {
    ++writes;
    before_write(tile, offset);
    inner_.write(tile, offset, value);
  }
  void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) override {
    ++writes;
    before_write(tile, offset);
    inner_.mask_write(tile, offset, mask, value);
  }

  DeviceInfo info() override { return inner_.info(); }
  std::optional<Clock> clock() override { return inner_.clock(); }
  std::optional<LoadedDesign> loaded_design() override { return inner_.loaded_design(); }
  bool is_gated(Tile tile) override { return inner_.is_gated(tile); }
  ErrorLog error_log() override { return inner_.error_log(); }
  Nanoseconds uptime() override { return inner_.uptime(); }
  void wait(Nanoseconds duration) override { inner_.wait(duration); }
  void read_memory(Tile tile, Offset offset, std::span<char> bytes) override {
    inner_.read_memory(tile, offset, bytes);
  }
  std::optional<Resource> reserve(Unit unit, ResourceKind kind) override { return inner_.reserve(unit, kind); }
  std::optional<std::uint8_t> reserve_broadcast(std::span<const Unit> units) override {
    return inner_.reserve_broadcast(units);
  }
  void free(Resource resource) override { inner_.free(resource); }
  BufferId create_buffer(std::uint64_t bytes) override { return inner_.create_buffer(bytes); }
  SharedSource open_buffer(BufferId buffer) override { return inner_.open_buffer(buffer); }
  void release_buffer(BufferId buffer) override { inner_.release_buffer(buffer); }
  void write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor, BufferId buffer) override {
    inner_.write_descriptor(tile, index, descriptor, buffer);
  }

  MoverAccess* movers() override { return inner_.movers(); }

 private:
  void begin_step() override { steps_.push_back(std::make_unique<DeviceStep>(inner_)); }
  void end_step() noexcept override { steps_.pop_back(); }

  Device& inner_;
  std::vector<std::unique_ptr<DeviceStep>> steps_;
};

}  // namespace aieutil::testing
