#pragma once

#include "line/arguments.hpp"
#include "render/writers/page.hpp"

namespace aieutil::cmd {

/// The help of the command named, or else the list of commands.
void print_help(const Arguments& arguments, Page& page);

}  // namespace aieutil::cmd
