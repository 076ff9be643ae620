#include "analysis/trace/summary/call_matcher.hpp"

#include <algorithm>

namespace aieutil::trace {

bool CallMatcher::find_room() {
  if (allowance_.take(sizeof(Times))) return true;
  sites_lost_ = times_lost_ = true;
  return false;
}

void CallMatcher::add_sites(CallSite site, std::uint64_t count) {
  if (sites_lost_ || (times_lost_ && times_.empty())) return;
  if (!sites_.empty() && sites_.back().site == site) {
    sites_.back().count += count;
  } else if (find_room()) {
    sites_.push_back({.site = site, .count = count});
  }
  match();
}

void CallMatcher::add_times(Cycles length, std::uint64_t count, bool counted) {
  if (counted) all_.add(length, count);
  if (times_lost_ || (sites_lost_ && sites_.empty()) || !find_room()) {
    if (counted) unmatched_.add(length, count);
    return;
  }
  times_.push_back({.length = length, .count = static_cast<std::uint32_t>(count), .counted = counted});
  match();
}

void CallMatcher::add_call(CallSite site, Cycles length, std::uint32_t count) {
  constexpr std::size_t bytes_per_function = 2304;
  if (!functions_.contains(site) && !allowance_.take(bytes_per_function)) return unmatched_.add(length, count);
  functions_.try_emplace(site, allowance_).first->second.add(length, count);
  const ProgramFunction* callee = program_ == nullptr ? nullptr : program_->function_of_sample(site.exit.value);
  if (callee != nullptr) callees_.try_emplace(callee, allowance_).first->second.add(length, count);
}

std::vector<FunctionCalls> CallMatcher::by_function() const {
  std::vector<FunctionCalls> calls;
  if (streams_differ()) return calls;
  for (const auto& [callee, lengths] : callees_)
    calls.push_back({.function = callee->name, .durations = lengths.durations()});
  std::ranges::stable_sort(calls, std::greater{}, [](const FunctionCalls& each) { return each.durations.total; });
  return calls;
}

void CallMatcher::match() {
  while (!sites_.empty() && !times_.empty()) {
    Sites& sites = sites_.front();
    Times& times = times_.front();
    const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(sites.count, times.count));
    if (times.counted) add_call(sites.site, times.length, count);
    sites.count -= count;
    times.count -= count;
    allowance_.give_back(sizeof(Times) * ((sites.count == 0 ? 1U : 0U) + (times.count == 0 ? 1U : 0U)));
    if (sites.count == 0) sites_.pop_front();
    if (times.count == 0) times_.pop_front();
  }
}

std::vector<FunctionTimes> CallMatcher::finish() {
  if (all_.durations().count == 0) return {};
  if (streams_differ()) return {{.durations = all_.durations()}};
  for (const Times& times : times_) {
    if (times.counted) unmatched_.add(times.length, times.count);
  }
  std::vector<FunctionTimes> functions;
  functions.reserve(functions_.size());
  for (const auto& [site, lengths] : functions_) functions.push_back({.site = site, .durations = lengths.durations()});
  if (const Durations rest = unmatched_.durations(); rest.count != 0) functions.push_back({.durations = rest});
  std::stable_sort(functions.begin(), functions.end(), [](const FunctionTimes& left, const FunctionTimes& right) {
    return left.durations.total > right.durations.total;
  });
  return functions;
}

}  // namespace aieutil::trace
