#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>

#include "support/files.hpp"

namespace {

/// doctest cannot skip a test that has begun, so this lists them in $AIEUTIL_SKIPPED_TESTS, for CTest to show.
class SkipList final : public doctest::IReporter {
 public:
  explicit SkipList(const doctest::ContextOptions& /*options*/) {
    if (const char* path = std::getenv("AIEUTIL_SKIPPED_TESTS")) list_.open(path);
  }

  void test_case_start(const doctest::TestCaseData& test) override { name_ = test.m_name; }
  void test_case_end(const doctest::CurrentTestCaseStats& /*stats*/) override {
    const std::vector<std::string> reasons = aieutil::testing::take_skip_reasons();
    if (!reasons.empty()) list_ << "Skipped: " << name_ << ": " << reasons.front() << std::endl;
  }

  void report_query(const doctest::QueryData& /*query*/) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats& /*stats*/) override {}
  void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
  void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
  void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData& /*assertion*/) override {}
  void log_message(const doctest::MessageData& /*message*/) override {}
  void test_case_skipped(const doctest::TestCaseData& /*test*/) override {}

 private:
  std::ofstream list_;
  const char* name_ = "";
};

}  // namespace

REGISTER_LISTENER("skips", 1, SkipList);
