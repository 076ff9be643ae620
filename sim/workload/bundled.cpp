#include "sim/workload/bundled.hpp"

#include <unistd.h>

#include <array>

#include "base/error.hpp"
#include "base/json_field.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "sim/workload/workload.hpp"

namespace aieutil::sim {
namespace {

constexpr std::array bundled{
#include "bundled_workloads.inc"
};

std::string text_member(const BundledWorkload& workload, std::string_view key) {
  return parse_json(workload.text, workload.name)[key].as_string();
}

}  // namespace

std::string BundledWorkload::board() const { return text_member(*this, "board"); }
std::string BundledWorkload::description() const { return text_member(*this, "description"); }
SharedSource BundledWorkload::source() const { return memory_source(std::string(name), std::string(text)); }

std::span<const BundledWorkload> bundled_workloads() { return bundled; }

const BundledWorkload* find_bundled(std::string_view name) { return find_by(bundled, name, &BundledWorkload::name); }

SharedSource open_workload(const std::string& name_or_path) {
  if (const BundledWorkload* workload = find_bundled(name_or_path)) return workload->source();
  const bool looks_like_path = name_or_path == "-" || name_or_path.find_first_of("./") != std::string::npos;
  if (!looks_like_path && ::access(name_or_path.c_str(), F_OK) != 0) {
    throw Error("{} is neither a bundled workload nor a file; {}", quote(name_or_path),
                suggest(name_or_path, names_of(bundled)));
  }
  return open_source(name_or_path, workload_limit);
}

}  // namespace aieutil::sim
