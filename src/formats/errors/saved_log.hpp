#pragma once

#include <optional>

#include "base/source.hpp"
#include "driver/error_log.hpp"

namespace aieutil::errors {

/// True for the output of dmesg or journalctl, a copy of /dev/kmsg, or a console log with the kernel's or XRT's lines
/// in it, whether or not it holds an error. Other formats are stricter, so ask their readers first.
[[nodiscard]] bool looks_like_kernel_log(const Source& source);

/// Streams a log of any length, oldest or newest first.
[[nodiscard]] ErrorLog read_kernel_log(const SharedSource& source);

/// The JSON that a capture keeps of an `ErrorLog`.
[[nodiscard]] ErrorLog read_stored_log(const SharedSource& source);

/// The errors in a copy of zocl's `errors` or xocl's `xocl_errors`; nothing for any other file. Ask this before the
/// trace reader, which takes most binary files.
[[nodiscard]] std::optional<ErrorLog> read_saved_node(const SharedSource& source);

/// Adds the records and sources of `more`. What both hold is found by `analyse`.
void merge(ErrorLog& log, ErrorLog more);

}  // namespace aieutil::errors
