#pragma once

// The designs that these tests load, and the way to their devices.

#include <memory>

#include "boards/discovery.hpp"
#include "boards/fake/fake_ryzen.hpp"
#include "boards/fake/fake_versal.hpp"
#include "support/checks.hpp"
#include "support/workloads.hpp"

namespace aieutil::testing {

/// A kernel "fir" between the ports "in" and "out", with 256 words in each iteration. On Versal it has trace routes.
[[nodiscard]] WorkloadBuilder one_kernel(std::string_view board, std::uint64_t iterations = 64);
/// Where `one_kernel` puts its kernel.
[[nodiscard]] Tile fir_tile(std::string_view board);

/// A UUID for each number from 1 on.
[[nodiscard]] std::string numbered_uuid(unsigned number);

/// The kernel's only device, as a new command would find it.
[[nodiscard]] std::unique_ptr<boards::BoardDevice> only_device(boards::Kernel& kernel);

}  // namespace aieutil::testing
