#pragma once

#include "model/design.hpp"

namespace aieutil::design {

/// Adds what `part` knows to `whole`. Where both know a thing, `whole` stands; throws `Error` if they disagree on it.
void merge(Design& whole, Design part);

}  // namespace aieutil::design
