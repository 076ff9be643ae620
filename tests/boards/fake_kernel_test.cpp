// The other tests pass only if the fake kernel objects to nothing, so these check that it does object.
#include "boards/kernel_files.hpp"
#include "boards/workbench.hpp"

namespace aieutil::testing {
namespace {

/// A program that talks to the drivers of a loaded board as aieutil never would.
struct CarelessProgram {
  explicit CarelessProgram(VersalRelease release) : board(release) { board.load(one_kernel("vek280").load()); }

  /// On a node, or on the partition for an empty path.
  SystemResult send(const std::string& path, std::uint32_t request, std::span<std::uint64_t> argument) {
    const auto address = reinterpret_cast<std::uintptr_t>(argument.data());
    if (path.empty()) return board.partition().ioctl(request, {address});
    const boards::KernelFile file(board.kernel, path, boards::OpenAs::device);
    return board.kernel.ioctl(file.get(), request, address);
  }

  FakeVersal board;
};

}  // namespace

TEST_CASE("the fake kernel objects to a reset, to the other era's numbers and to the ioctls that harm a design") {
  struct Misdeed {
    VersalRelease release;
    const char* path;
    std::uint32_t request;
  };
  constexpr const char* zocl = "/dev/dri/renderD128";
  for (const Misdeed& misdeed :
       {Misdeed{release_2023_2, zocl, 0xC0046452}, Misdeed{release_2024_2, zocl, 0xC008645A},
        Misdeed{release_2023_2, zocl, 0xC0106459}, Misdeed{release_2024_2, zocl, 0xC00C6451},
        Misdeed{release_2024_2, "/dev/aie0", 0xC0104103}, Misdeed{release_2025_2, "/dev/aie0", 0x80184102},
        Misdeed{release_2025_2, "", 0x4104}}) {
    CAPTURE(misdeed.request);
    CarelessProgram program(misdeed.release);
    std::array<std::uint64_t, 8> argument{};
    CHECK(program.send(misdeed.path, misdeed.request, argument).error == EINVAL);
    CHECK(std::exchange(program.board.kernel.violations, {}).size() == 1);
  }
}

TEST_CASE("the fake kernel objects to a partition that is taken or held without a context, or held through a reset") {
  CarelessProgram program(release_2023_2);
  std::array<std::uint64_t, 2> argument{1};
  REQUIRE(program.send("/dev/dri/renderD128", 0xC00C6451, argument));
  program.board.kernel.sleep(microseconds(1));
  program.board.reset();
  program.board.kernel.close(static_cast<int>(argument[1]));
  CHECK(std::exchange(program.board.kernel.violations, {}).size() == 3);
  CHECK(program.board.surplus_drops == 1);
}

TEST_CASE("the fake kernel's transaction stops at a protected register, and takes a mask of 0 for all bits") {
  CarelessProgram program(release_2023_2);
  constexpr std::uint64_t core = 10U << 25U | 3U << 20U;
  std::array<std::uint64_t, 15> writes{0, core | 0x340E0, 0x11, 0, 0, 0, core | 0x34510, 0, 0, 0,
                                       0, core | 0x340E4, 0x22, 0, 0};
  std::array<std::uint64_t, 2> transaction{3, boards::user_pointer(writes.data())};
  CHECK(program.send("", 0xC0104111, transaction).error == EINVAL);
  CHECK(program.board.partition().changed_registers() == std::vector<std::string>{"(10,3) 0x340e0: 0x0 -> 0x11"});
}

}  // namespace aieutil::testing
