// Whatever an application does, it runs as it would without the library, and its spans are kept or their loss is told.
#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <filesystem>

#include "host_trace/tracing.hpp"

namespace aieutil::testing {
namespace {

/// Runs tests/host_trace_programs/application.cpp in a folder of its own.
class Application : public ScratchFolder {
 public:
  /// Its output and status, once all its processes have ended. Nothing is written on a timer. A plugin has a second
  /// copy of the library on purpose, which AddressSanitizer would refuse.
  [[nodiscard]] std::string run(std::string_view deed, std::string_view path = "run.spans") const {
    const std::string command = fmt::format(
        R"(cd '{}' && exec 2>errors && unset AIEUTIL_TRACE_RUN && export AIEUTIL_TRACE_FILE={} AIEUTIL_TRACE_FLUSH_MS=0 \
           TSAN_OPTIONS=atexit_sleep_ms=0 ASAN_OPTIONS=detect_leaks=0:detect_odr_violation=0
           timeout --foreground -s KILL 60 '{}' "{}"; echo $?)",
        this->path(), path, AIEUTIL_TRACED_APPLICATION, deed);
    std::FILE* const pipe = ::popen(command.c_str(), "r");
    std::array<char, 256> text{};
    const std::size_t size = std::fread(text.data(), 1, text.size(), pipe);
    ::pclose(pipe);
    return {text.data(), size};
  }

  [[nodiscard]] std::vector<SharedSource> files() const {
    std::vector<SharedSource> sources;
    for (const auto& entry : std::filesystem::directory_iterator(path())) {
      if (entry.path().filename().string().starts_with("run")) sources.push_back(open_source(entry.path()));
    }
    return sources;
  }
};

std::size_t ended_spans(const ReadBack& read) {
  return static_cast<std::size_t>(std::ranges::count(read.spans, true, &host_spans::HostSpan::ended));
}

/// Each deed follows 100 spans, and most record 7 more.
struct Deed {
  std::string_view name;
  std::size_t spans = 0;
  std::string_view findings;
  /// With a plain path. 0 for any number.
  std::size_t files = 1;
  std::string_view output = "0\n";
};

void check_deeds(std::initializer_list<Deed> deeds) {
  for (const Deed& deed : deeds) {
    CAPTURE(deed.name);
    const Application application;
    CHECK(application.run(deed.name) == deed.output);
    INFO(read_file(application.path_of("errors")));
    const ReadBack read(application.files());
    CHECK(ended_spans(read) == deed.spans);
    CHECK(read.findings() == deed.findings);
    if (deed.files != 0) CHECK(application.files().size() == deed.files);
    // The file that the user named never passes for the whole if it is not.
    if (deed.files > 1)
      CHECK(ReadBack({open_source(application.path_of("run.spans"))}).findings() == Containing{"missing_part"});
  }
}

TEST_CASE("the library takes no signal, and changes nothing that a thread can see" * doctest::skip(is_emulated())) {
  check_deeds({{"nothing", 100},
               {"record in exit", 107, "", 1, "farewell\n0\n"},
               {"exit on another thread", 107},
               {"exit in a callback", 100, "cut_short "},
               {"cancel a flush", 107},
               {"wait for a signal", 100},
               {"keep errno", 107}});
}

// ThreadSanitizer has a thread of its own, which keeps such a process alive.
TEST_CASE("a process ends with its last thread" * doctest::skip(under_thread_sanitizer || is_emulated())) {
  check_deeds({{"pthread_exit", 100},
               {"record after main's end", 107},
               {"SIGTERM after main's end", 100, "", 1, "143\n"},
               {"record in exit after main's end", 107, "", 1, "farewell\n0\n"}});
}

TEST_CASE("a signal handler that records tears no event" * doctest::skip(is_emulated())) {
  const Application application;
  CHECK(application.run("record in handlers") == "0\n");
  const ReadBack read(application.files());
  CHECK(read.findings() == (read.trace.processes.at(0).lost_events == 0 ? "" : "lost "));
}

TEST_CASE("descriptors, directory and a failing disk stay the application's affair" * doctest::skip(is_emulated())) {
  check_deeds({{"closefrom", 107},
               {"dup2 over all", 107},
               {"closefrom on an old kernel", 107},
               {"dup2 on an old kernel", 107},
               {"data in descriptor 2", 100, "cut_short "},
               {"chdir", 2100, "", 0},
               {"full disk", 100, "cut_short "},
               {"full disk at a restart", 100, "cut_short "},
               {"pipe with no reader", 100}});
}

TEST_CASE("a restart, an exec or a sudden end overwrites nothing, and any loss is told" *
          doctest::skip(is_emulated())) {
  check_deeds({{"restart", 107},
               {"execl", 107},
               {"execlp", 107},
               {"execle", 107},
               {"unseen exec", 107, "cut_short ", 2},
               {"failed exec", 107},
               {"kill after a failed exec", 100, "cut_short ", 1, "137\n"},
               {"_exit", 100},
               {"quick_exit", 100},
               {"_exit in a handler", 100},
               {"unseen _exit", 100, "cut_short "},
               {"kill", 100, "cut_short ", 1, "137\n"},
               {"helper after a stop", 107},
               {"plugin that shares the library", 107},
               {"plugin with its own library", 107, "", 2}});
}

TEST_CASE("a child's spans are kept, or missed aloud" * doctest::skip(under_thread_sanitizer || is_emulated())) {
  check_deeds({{"child with _exit", 107, "", 2},
               {"child with exit", 107, "", 2},
               {"child with an unseen _exit", 100, "cut_short ", 2},
               {"child without spans", 100},
               {"child without a file", 100, "missing_part "},
               {"grandchild", 107, "", 3},
               {"child without handlers", 100, "missing_part "},
               {"fork in a callback", 107, "", 2},
               {"fork while a callback waits", 107, "", 2},
               {"vfork", 107, "", 2},
               {"daemon", 107, "", 2}});
}

TEST_CASE("a process that starts again is one process, with one thread" * doctest::skip(is_emulated())) {
  for (const char* deed : {"restart", "execl"}) {
    const Application application;
    CHECK(application.run(deed, "run-%p.spans") == "0\n");
    const ReadBack read(application.files());
    CHECK(ended_spans(read) == 107);
    CHECK(read.trace.processes.size() == 1);
    CHECK(read.trace.threads.size() == 1);
  }
}

TEST_CASE("a new run replaces a plain path, but no name with a process id" * doctest::skip(is_emulated())) {
  for (const auto& [path, spans] : {std::pair("run.spans", 100U), std::pair("run-%p.spans", 207U)}) {
    const Application application;
    for (const char* deed : {"restart", "nothing"}) CHECK(application.run(deed, path) == "0\n");
    CHECK(ended_spans(ReadBack(application.files())) == spans);
  }
}

}  // namespace
}  // namespace aieutil::testing
