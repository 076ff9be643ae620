#include "base/stop_signals.hpp"

namespace aieutil {
namespace {

volatile std::sig_atomic_t latest_signal = 0;
volatile std::sig_atomic_t signal_count = 0;
volatile std::sig_atomic_t sent_by_kernel = 0;
int living_guards = 0;

void note_signal(int number, siginfo_t* origin, void* /*context*/) {
  latest_signal = number;
  signal_count = signal_count + 1;
  sent_by_kernel = origin->si_code == SI_KERNEL ? 1 : 0;
}

}  // namespace

StopSignals::StopSignals() {
  if (living_guards++ == 0) {
    latest_signal = 0;
    signal_count = 0;
  }
  struct sigaction action {};
  action.sa_sigaction = note_signal;
  // A sleep ends early all the same, and other calls need not fail.
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (std::size_t index = 0; index < signals.size(); ++index) {
    ::sigaction(signals.at(index), nullptr, &previous_.at(index));
    const bool under_nohup = signals.at(index) == SIGHUP && previous_.at(index).sa_handler == SIG_IGN;
    if (!under_nohup) ::sigaction(signals.at(index), &action, nullptr);
  }
}

StopSignals::~StopSignals() {
  for (std::size_t index = 0; index < signals.size(); ++index)
    ::sigaction(signals.at(index), &previous_.at(index), nullptr);
  --living_guards;
}

int StopSignals::received() const { return latest_signal; }

int StopSignals::count() const { return signal_count; }

bool StopSignals::came_from_terminal() const { return sent_by_kernel != 0; }

}  // namespace aieutil
