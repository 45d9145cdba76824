// One function for each command. Each throws Failure or Error with a line for the user.
#pragma once

#include "clients/cli/failure.hpp"
#include "clients/cli/options.hpp"

namespace statescope::cli {

// serving.cpp
Exit serve(const Options& options);
Exit open_recording(const Options& options);
// In a browser, after starting the server at STATESCOPE_URL if none is there.
Exit show_dashboard();

// tokens.cpp
Exit add_token(const Options& options);
Exit list_tokens(const Options& options);
Exit revoke_token(const Options& options);

// recordings.cpp
Exit list_recordings(const Options& options);
Exit remove_recording(const Options& options);
Exit pin(const Options& options);
Exit unpin(const Options& options);
Exit bookmarks(const Options& options);
Exit note(const Options& options);

// states.cpp
Exit machines(const Options& options);
Exit why(const Options& options);

// stats.cpp
Exit stats(const Options& options);

// history.cpp
Exit history(const Options& options);
Exit watch(const Options& options);

// control.cpp
Exit send_event(const Options& options);
Exit force_state(const Options& options);
Exit set_value(const Options& options);
Exit pause_machines(const Options& options);
Exit resume_machines(const Options& options);
Exit step_machines(const Options& options);
Exit wait_for_state(const Options& options);

// breakpoints.cpp
Exit add_breakpoint(const Options& options);
Exit list_breakpoints(const Options& options);
Exit remove_breakpoint(const Options& options);

// findings.cpp
Exit findings(const Options& options);

// analysing.cpp
Exit coverage(const Options& options);
Exit totals(const Options& options);
Exit diff(const Options& options);

// checking.cpp
Exit check(const Options& options);

// record.cpp
Exit record(const Options& options);

// recover.cpp
Exit recover(const Options& options);

// exporting.cpp
Exit export_recording(const Options& options);
Exit clip(const Options& options);

}  // namespace statescope::cli
