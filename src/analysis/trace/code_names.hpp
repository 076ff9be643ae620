#pragma once

#include "analysis/trace/trace_report.hpp"

namespace aieutil::trace {

/// For a stream whose set-up a design gave. Throws `Error` if its packets cannot have come from that set-up.
void require_own_setup(const StreamReport& stream, const Design& design);

/// For a stream whose `hottest_pcs` still hold every PC. Throws `Error` if they cannot be those of the core's code.
void require_own_code(const StreamReport& stream, const Design& design);

/// For the same: names the stream's PCs from the core's ELF file, if there is one, and adds them up by function.
void name_code(StreamReport& stream, std::vector<FunctionCalls> calls);

}  // namespace aieutil::trace
