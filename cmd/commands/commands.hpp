#pragma once

#include "console/invocation.hpp"

namespace aieutil::cmd {

void run_examine(Invocation& invocation);
void run_configure(Invocation& invocation);
void run_record(Invocation& invocation);
void run_diff(Invocation& invocation);
void run_check(Invocation& invocation);
void run_list(Invocation& invocation);
void run_sim_load(Invocation& invocation);
void run_sim_run(Invocation& invocation);
void run_sim_inject(Invocation& invocation);
void run_sim_reset(Invocation& invocation);

}  // namespace aieutil::cmd
