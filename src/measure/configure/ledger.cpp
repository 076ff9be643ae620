#include "measure/configure/ledger.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "base/json.hpp"

namespace aieutil::configure {

Plan Ledger::plan() const {
  Plan in_force;
  if (profile) in_force.profile = profile->plan;
  if (trace) in_force.trace = trace->plan;
  return in_force;
}

void Ledger::require_no_recorder() const {
  if (!recorder || *recorder == ::getpid() || (::kill(*recorder, 0) != 0 && errno == ESRCH)) return;
  throw Error("'aieutil record' (process {}) is using this device; wait for it, or take over with 'configure --off'",
              *recorder);
}

Ledger load_ledger(LedgerStore& store) {
  const std::optional<std::string> text = store.load();
  if (!text) return {};
  constexpr std::string_view name = "the saved configuration";
  const JsonField root = parse_json(*text, name);
  if (root["version"].as_unsigned() != Ledger::present_version) {
    throw Error("this device was configured by another version of aieutil; run that version's 'configure --off'");
  }
  return from_json<Ledger>(root);
}

void save_ledger(const Ledger& ledger, LedgerStore& store) {
  store.save(ledger.is_empty() ? std::nullopt : std::optional(dump_json(to_json(ledger))));
}

bool is_stale(const Ledger& ledger, const std::optional<LoadedDesign>& loaded) {
  return !ledger.is_empty() && (!loaded || loaded->identity != ledger.design_identity);
}

}  // namespace aieutil::configure
