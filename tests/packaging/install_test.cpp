#include "support/checks.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {
namespace {

/// Runs the main job with nothing on the PATH but the system and what lies under `prefix`.
std::string main_job(const Shell& shell, std::string_view prefix) {
  return shell.ok(fmt::format(R"(export PATH=$PWD/{0}/bin:/usr/bin:/bin && cp {0}/share/aieutil/examples/xrt.ini . &&
      aieutil sim load {0}/share/aieutil/workloads/pipeline.json >&2 && aieutil configure >&2 && aieutil sim run >&2 &&
      aieutil examine -r error trace profile -f json | jq -c '[.devices[0].profile.tiles[].metrics.bytes // empty] | unique')",
                              prefix));
}

/// Whether the example's trace is whole, and its regions: one for each iteration.
std::string regions_traced_from_c(const Shell& shell) {
  return shell.ok(R"(built/xaie_trace && aieutil examine -r trace -i trace.bin -f json \
      --events INSTR_EVENT_0,INSTR_EVENT_1,LOCK_STALL | jq -c '.devices[0].trace | [.complete, .streams[].regions.count]')");
}

void install(const Shell& shell, std::string_view path = "/usr/bin:/bin") {
  shell.ok(fmt::format("cmake=$(command -v cmake) && PATH={} $cmake --install {} --prefix $PWD/prefix", path,
                       shell_word(build_path(""))));
}

TEST_CASE("an installed copy has all its parts and runs the main job") {
  const Shell shell;
  install(shell);
  for (const char* file :
       {"bin/xbutil", "share/man/man1/aieutil.1", "share/man/man5/xrt.ini.5", "share/aieutil/aieutil.schema.json",
        "share/bash-completion/completions/xbutil", "share/zsh/site-functions/_aieutil",
        "share/fish/vendor_completions.d/aieutil.fish", "share/aieutil/aieutil.tcsh"}) {
    CAPTURE(file);
    CHECK(shell.run(fmt::format("test -s prefix/{}", file)).status == 0);
  }
  CHECK(shell.ok("ls prefix/lib*/aieutil prefix/lib/*/aieutil 2>/dev/null || true") ==
        Containing{"libaieutil-preload.so"});
  // 64 iterations of 256 words.
  CHECK(main_job(shell, "prefix") == "[65536]\n");
}

TEST_CASE("a project finds the installed libraries, and what it records is read") {
  const Shell shell;
  install(shell);
  shell.ok("cmake -S prefix/share/aieutil/examples -B built -DCMAKE_PREFIX_PATH=$PWD/prefix && cmake --build built");
  CHECK(regions_traced_from_c(shell) == "[true,64]\n");
  shell.ok("aieutil sim load pipeline && aieutil record -o c -- built/host_spans");
  CHECK(shell.ok("aieutil examine -i c -r spans -f json | jq '.devices[0].host_spans.spans | length > 0'") == "true\n");
}

TEST_CASE("the name xbutil is left to a vendor's tool") {
  const Shell shell;
  shell.write("vendor/xbutil", "#!/bin/sh\n");
  install(shell, "$PWD/vendor:/usr/bin:/bin");
  CHECK(shell.ok("ls prefix/bin") == "aieutil\n");
}

TEST_CASE("the Debian package runs the main job") {
  const Shell shell;
  if (!shell.has_tools("dpkg-deb dpkg-shlibdeps file")) return;
  shell.ok(
      fmt::format("cpack --config {} && dpkg-deb -x aieutil_*.deb root", shell_word(build_path("CPackConfig.cmake"))));
  CHECK(shell.ok("dpkg-deb -f aieutil_*.deb Depends") == Containing{"libstdc++6"});
  // The package itself holds no xbutil, so that it never conflicts with XRT's; its postinst decides.
  CHECK(shell.ok("ls root/usr/bin") == "aieutil\n");
  CHECK(main_job(shell, "root/usr") == "[65536]\n");
  shell.ok(R"(cmake -S root/usr/share/aieutil/examples -B built -DCMAKE_PREFIX_PATH=$PWD/root/usr &&
      cmake --build built --target xaie_trace)");
  CHECK(regions_traced_from_c(shell) == "[true,64]\n");
}

}  // namespace
}  // namespace aieutil::testing
