#pragma once

#include <span>
#include <string>

#include "run.hpp"

namespace aieutil::cmd {

/// `aieutil __complete SHELL LINE [TAIL]`, which the scripts in completions/ call. LINE runs up to the cursor.
///
/// The first line of the answer is "words", "beginnings" (no blank is to follow), "files" or "folders"; the words come
/// one to a line after it. Bash inserts a word as it is and in place of TAIL only, so there they are cut and quoted.
/// Tcsh passes the line in $COMMAND_LINE and understands nothing but words.
void answer_shell(std::span<const std::string> arguments, Environment& environment);

}  // namespace aieutil::cmd
