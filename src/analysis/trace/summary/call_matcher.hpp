#pragma once

#include <deque>
#include <map>
#include <optional>

#include "analysis/trace/summary/tally.hpp"

namespace aieutil::trace {

/// Gives a tile's function calls their addresses. XRT's `functions` sets sample calls and returns by PC in the core
/// and time the same events in the memory module, so the k-th call to end in one stream is the k-th in the other.
class CallMatcher {
 public:
  /// `program` may be null, and must outlive the matcher.
  CallMatcher(Allowance& allowance, const CoreProgram* program)
      : allowance_(allowance), program_(program), all_(allowance), unmatched_(allowance) {}

  void add_sites(CallSite site, std::uint64_t count);
  /// Calls that are not `counted` only keep the streams in step.
  void add_times(Cycles length, std::uint64_t count, bool counted);
  /// That stream has lost something, so none of its later calls can be matched.
  void lose_sites() { sites_lost_ = true; }
  void lose_times() { times_lost_ = true; }

  /// Longest total first.
  [[nodiscard]] std::vector<FunctionTimes> finish();
  /// The matched calls by the function that they return from. Longest total first.
  [[nodiscard]] std::vector<FunctionCalls> by_function() const;

 private:
  struct Sites {
    CallSite site;
    std::uint64_t count = 0;
  };
  struct Times {
    Cycles length;
    std::uint32_t count = 0;
    bool counted = true;
  };
  static_assert(sizeof(Sites) == sizeof(Times));

  [[nodiscard]] bool find_room();
  void match();
  void add_call(CallSite site, Cycles length, std::uint32_t count);
  /// A stream that lost nothing and still has fewer calls did not watch the same ones.
  [[nodiscard]] bool streams_differ() const {
    return (!times_.empty() && !sites_lost_) || (!sites_.empty() && !times_lost_);
  }

  Allowance& allowance_;
  const CoreProgram* program_;
  /// Whichever stream is ahead waits here for the other.
  std::deque<Sites> sites_;
  std::deque<Times> times_;
  bool sites_lost_ = false;
  bool times_lost_ = false;
  std::map<CallSite, Distribution> functions_;
  std::map<const ProgramFunction*, Distribution> callees_;
  Distribution all_;
  Distribution unmatched_;
};

}  // namespace aieutil::trace
