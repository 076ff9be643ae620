#pragma once

#include "analysis/trace/summary/unit_directory.hpp"

namespace aieutil::trace {

/// Says where the slot names came from, and where they may be wrong.
void add_naming_notes(TraceReport& report, const SeenUnits& seen, const Context& context, const ReportOptions& options);

/// Says what was assumed in decoding, and which figures are approximate.
void add_decoding_notes(TraceReport& report, const Context& context);

}  // namespace aieutil::trace
