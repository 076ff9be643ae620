// `record` around a real process that makes XRT's ioctls (program/), which the fake kernel carries out.
#pragma once

#include <functional>
#include <map>

#include "boards/console.hpp"
#include "measure/record/application.hpp"

namespace aieutil::testing {

/// The program, compiled when it is first needed.
[[nodiscard]] std::string program_path(bool is_static = false);

/// Serves a program's calls at any of aieutil's own system calls.
class ProgramRig {
 public:
  explicit ProgramRig(FakeKernel& kernel, std::string driver);
  ProgramRig(const ProgramRig&) = delete;
  ProgramRig& operator=(const ProgramRig&) = delete;
  virtual ~ProgramRig() { kernel_.let_others_run = nullptr; }

  /// The program's `steps` are parted by blanks. It writes the capture ~/c.
  Outcome record(std::string_view steps, std::string_view flags = "");
  /// A value in the JSON of the capture of the first design, or of a later one.
  [[nodiscard]] std::string captured(std::string_view path, unsigned design = 1) const;
  /// The bytes that each design's capture counted at its input, and "!" after those that are incomplete.
  [[nodiscard]] std::string bytes_by_design() const;

  Console console;
  std::string settings;
  bool is_static = false;
  /// What comes before the program on the command line.
  std::string launcher;
  /// What the step "cue" does.
  std::function<void()> on_cue;

 protected:
  struct Step {
    std::int64_t pid = 0;
    std::int64_t handle = 0;
    std::string name;
    std::string value;
  };
  virtual SystemResult carry_out(const Step& step) = 0;

 private:
  void serve(bool sleeping);

  FakeKernel& kernel_;
  std::string driver_;
  record::Listener listener_;
};

struct VersalBoard {
  FakeVersal board;
};

/// The steps are load:X, force:X, context:X, end, take[:ID], reset, run, cue, handshake, nap:MICROSECONDS and crash.
/// "junk" is a load from a bad address, and stubborn:X a load that zocl does not skip though all says that it will.
class VersalRig final : public VersalBoard, public ProgramRig {
 public:
  explicit VersalRig(VersalRelease release = release_2023_2);

  /// Writes ~/NAME, for a design that moves 1,024 bytes in each iteration.
  void add_xclbin(const std::string& name, std::uint64_t iterations, FakeXclbin xclbin = {});
  /// That of the designs, from the next `add_xclbin` on.
  std::string trace_port = "gmio";
  /// Before the program starts.
  void preload(const std::string& name) { REQUIRE(carry_out({.name = "load", .value = name})); }

 private:
  SystemResult carry_out(const Step& step) override;

  std::map<std::string, std::pair<std::uint64_t, FakeXclbin>> xclbins_;
};

struct RyzenLaptop {
  FakeRyzen laptop{staging_1_8, one_kernel("npu2").load()};
};

/// The steps are context:TILES, end, run, cue and crash. "draw" is the same ioctl on a graphics driver.
class RyzenRig final : public RyzenLaptop, public ProgramRig {
 public:
  RyzenRig();

  /// What a process's first context gets. By default one kernel, with twice the work each time.
  std::function<std::unique_ptr<sim::Simulator>()> design;

 private:
  SystemResult carry_out(const Step& step) override;

  std::uint32_t last_id_ = 0;
};

/// An xclbin with these sections, by kind.
[[nodiscard]] std::string xclbin_file(const FakeXclbin& xclbin, const std::map<std::uint32_t, std::string>& sections);

}  // namespace aieutil::testing
