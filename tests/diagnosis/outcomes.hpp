#pragma once

#include "support/checks.hpp"
#include "support/diagnosis_rig.hpp"

namespace aieutil::testing {

using diagnosis::BottleneckReport;
using diagnosis::GraphState;
using diagnosis::Verdict;

/// "compute fir", or "balanced".
inline std::string outcome(const BottleneckReport& report) {
  return std::string(name_of(report.verdict)) + (report.cause ? " " + report.cause->name : "");
}

/// "a>b b>c".
inline std::string chain_of(const BottleneckReport& report) {
  std::string text;
  for (const diagnosis::WaitStep& step : report.chain)
    text += (text.empty() ? "" : " ") + step.name + ">" + step.waits_for;
  return text;
}

}  // namespace aieutil::testing
