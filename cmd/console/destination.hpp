#pragma once

#include <functional>
#include <optional>

#include "console/invocation.hpp"
#include "line/values.hpp"
#include "render/writers/section.hpp"

namespace aieutil::html {
struct Overview;
}

namespace aieutil::cmd {

/// A command's result, in the two ways that it can be shown.
struct Rendering {
  std::function<void(Page&)> text;
  /// In the destination's format, when that is not text.
  std::function<void(Output&)> data;
};

/// Where `-f`, `-o` and `--force` send a result. Make it before the work, so that a bad `-o` costs nothing.
class Destination {
 public:
  explicit Destination(Invocation& invocation);

  [[nodiscard]] Format format() const { return format_; }
  /// As in xbutil, a file is joined by the text on standard output. After a failure no existing file is replaced.
  void deliver(const Rendering& rendering);
  /// For a result that is one report, with no envelope.
  /// `add_pictures` is called for HTML only, and may be empty.
  void deliver(const Section& section, const std::function<void(html::Overview&)>& add_pictures = {});

 private:
  void render(const Rendering& rendering, Output& output, TextStyle style) const;

  Invocation& invocation_;
  Format format_;
  std::optional<std::string> path_;
  bool replaces_file_ = false;
};

}  // namespace aieutil::cmd
