#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "sim/probe.hpp"
#include "sim/store/stored_simulator.hpp"
#include "support/files.hpp"

namespace aieutil::testing {
namespace {

using sim::StoredSimulator;

/// A stored simulator whose ledger always says how many cycles it has run.
struct Store {
  Store() { StoredSimulator::replace(folder, *load_bundled("npu1-split")); }

  void run_one_cycle() const {
    StoredSimulator stored(folder);
    stored.lock();
    stored.simulator().run_exactly(Cycles{1});
    stored.save(std::to_string(stored.simulator().elapsed().value));
    if (!stored.commit()) throw Error("a commit under the lock was refused");
  }

  /// Another command, which does that `times` times.
  [[nodiscard]] pid_t start_command(std::uint64_t times) const {
    const pid_t child = ::fork();
    REQUIRE(child >= 0);
    if (child > 0) return child;
    ::_exit(error_from([&] {
              while (times-- > 0) run_one_cycle();
            }).empty()
                ? 0
                : 1);
  }

  [[nodiscard]] std::uint64_t checked_cycles() const {
    StoredSimulator stored(folder);
    CHECK(stored.load().value_or("0") == std::to_string(stored.simulator().elapsed().value));
    return stored.simulator().elapsed().value;
  }

  ScratchFolder scratch;
  StateFolder folder{scratch.path(), StateScope::user};
};

int status_of(pid_t child) {
  int status = 0;
  REQUIRE(::waitpid(child, &status, 0) == child);
  return status;
}

}  // namespace

TEST_CASE_FIXTURE(Store, "commands that run at once lose none of each other's work, and a reader sees whole states") {
  const std::array commands{start_command(15), start_command(15), start_command(15)};
  for (int look = 0; look < 30; ++look) CHECK(checked_cycles() <= 45);
  for (const pid_t command : commands) CHECK(status_of(command) == 0);
  CHECK(checked_cycles() == 45);
}

TEST_CASE_FIXTURE(Store, "a command that is killed at any moment leaves a whole state and no lock") {
  std::uint64_t before = 0;
  for (int moment = 0; moment < 40; ++moment) {
    const pid_t command = start_command(100'000);
    std::this_thread::sleep_for(std::chrono::microseconds(173 * moment));
    ::kill(command, SIGKILL);
    CHECK(WIFSIGNALED(status_of(command)));
    const std::uint64_t left = checked_cycles();
    CHECK(left >= before);
    run_one_cycle();
    before = checked_cycles();
    CHECK(before == left + 1);
  }
}

TEST_CASE_FIXTURE(Store, "half a file from a command that was killed while writing does no harm") {
  scratch.write("simulator.new", folder.read("simulator")->substr(0, 1000));
  CHECK(checked_cycles() == 0);
  run_one_cycle();
  CHECK(checked_cycles() == 1);
}

TEST_CASE_FIXTURE(Store, "a long command that let go of the lock does not overwrite what came meanwhile") {
  StoredSimulator slow(folder);
  slow.simulator().run(Cycles{500});
  run_one_cycle();
  CHECK_FALSE(slow.commit());
  CHECK(checked_cycles() == 1);
}

TEST_CASE_FIXTURE(Store, "a new load is noticed by a command that met the old one") {
  StoredSimulator watcher(folder);
  const auto step = [&] { const DeviceStep visit(watcher.simulator()); };
  step();
  StoredSimulator::replace(folder, *load_bundled("pipeline"));
  watcher.lock();
  CHECK_THROWS_AS(step(), DesignGone);
}

TEST_CASE_FIXTURE(Store, "a damaged state is named, with the way out") {
  const std::string whole = *folder.read("simulator");
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  for (const std::string& damaged : {flipped, whole.substr(0, whole.size() - 1), std::string()}) {
    scratch.write("simulator", damaged);
    CHECK(error_from([&] { return checked_cycles(); }) == Containing{"damaged; 'aieutil sim load' replaces it"});
  }
  CHECK(StoredSimulator::remove(folder));
  CHECK(error_from([&] { return checked_cycles(); }) == Containing{"no simulator is loaded"});
}

}  // namespace aieutil::testing
