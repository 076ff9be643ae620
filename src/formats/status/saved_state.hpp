#pragma once

#include "model/capture.hpp"

namespace aieutil::status {

/// The most status files and core dumps in one command. XRT's plug-in can write one each millisecond.
constexpr std::size_t most_state_files = 64;

/// Reads `Capture::state_files` into its snapshots: the last two, in order of time. It comes after `--board` and
/// `--design`, since these files do not say which array they are of. What had to be assumed goes into the notes.
void read_state_files(Capture& capture);

/// Makes a core dump the capture's last snapshot, and takes the routes from it.
void add_core_dump(const SharedSource& dump, SnapshotOrigin origin, Capture& capture);

}  // namespace aieutil::status
