#pragma once

#include <span>
#include <string>

namespace aieutil::cmd {

/// A shell makes two words of a bare "{25,0}". Throws a `UsageError` that says what to type instead, if the words show
/// that this has happened to a selector or a tile.
void refuse_expanded_braces(std::span<const std::string> words);

}  // namespace aieutil::cmd
