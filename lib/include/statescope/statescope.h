/* The C API: probes, values and polled commands, for C99 and for other languages' bindings.
 *
 * Handles are integers below 2^53, and 0 is none. One that was destroyed, or is of another kind, is stale:
 * a call with it does nothing, and says so. No handle is given twice.
 *
 * No call throws, or calls back into the game. Text is UTF-8 with a closing NUL, is copied unless said
 * otherwise, and may be NULL for none. A zeroed options struct, or NULL, gives the defaults.
 *
 * Threads: one thread uses a probe at a time, and different probes may be used, made and destroyed in
 * parallel. The calls marked "exclusive" need all of the scope's probes to be at rest on other threads.
 * Nothing may be destroyed while another thread is in a call with it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "statescope/export.h"

#ifndef STATESCOPE_C_API
#define STATESCOPE_C_API STATESCOPE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Rises whenever a struct or a function here changes. A binding compares it with `statescope_abi()`. */
#define STATESCOPE_ABI 1
/* The last two arguments of a report. */
#define STATESCOPE_HERE __FILE__, __LINE__

typedef uint64_t statescope_scope;
typedef uint64_t statescope_chart;
typedef uint64_t statescope_probe;

/* 0, or one of the negative numbers below. */
typedef int32_t statescope_status;
enum {
  STATESCOPE_OK = 0,
  STATESCOPE_STALE = -1,
  STATESCOPE_INVALID = -2,
  /* Out of memory, threads or handles. */
  STATESCOPE_FAILED = -3
};

STATESCOPE_C_API int32_t statescope_abi(void);
/* Why this thread's latest failed call failed. Valid until its next one. */
STATESCOPE_C_API const char* statescope_error(void);

/* Scopes */

typedef struct statescope_tag {
  const char* key;
  const char* value;
} statescope_tag;

/* Each field is that of ScopeOptions in scope.hpp, with times in seconds. */
typedef struct statescope_scope_options {
  const char* game;
  const char* build;
  const statescope_tag* tags;
  size_t tag_count;
  const char* url;
  const char* token;
  const char* ca_file;
  const char* spool;
  size_t buffer_bytes;
  double wait_when_full;
  /* Negative for no wait. */
  double flush_timeout;
  double wait_for_breakpoints;
  bool allow_control;
  bool wall_time_per_record;
  /* Keeps the scope's log for `statescope_next_log`, in place of printing its faults to stderr. */
  bool keep_log;
} statescope_scope_options;

/* Connects in the background. With no server the game runs the same. Gives 0 on failure. */
STATESCOPE_C_API statescope_scope statescope_scope_create(const statescope_scope_options* options);
/* Shuts down, and destroys the scope's charts and probes too. Exclusive. */
STATESCOPE_C_API statescope_status statescope_scope_destroy(statescope_scope scope);
/* Sends what is left, and ends the background thread. True if the server has everything. Handles stay
 * valid, and record nothing. Exclusive. */
STATESCOPE_C_API bool statescope_shutdown(statescope_scope scope);

/* Starts a frame, `seconds` of game time after the last. One thread at a time. */
STATESCOPE_C_API statescope_status statescope_tick(statescope_scope scope, double seconds);
/* The same, with the game's own frame number. */
STATESCOPE_C_API statescope_status statescope_tick_frame(statescope_scope scope, double seconds,
                                                         uint64_t frame);
STATESCOPE_C_API statescope_status statescope_bookmark(statescope_scope scope, const char* label);
/* For frames that rollback simulates again: nothing is recorded while muted. Exclusive. */
STATESCOPE_C_API statescope_status statescope_mute(statescope_scope scope, bool muted);

/* True while a client or a breakpoint holds all machines. */
STATESCOPE_C_API bool statescope_paused(statescope_scope scope);
STATESCOPE_C_API bool statescope_connected(statescope_scope scope);
/* The id under which the server keeps this run. It lives as long as the scope; NULL if that is stale. */
STATESCOPE_C_API const char* statescope_recording(statescope_scope scope);
/* The oldest kept line, valid until the next call, or NULL. 64 are kept. One thread at a time. */
STATESCOPE_C_API const char* statescope_next_log(statescope_scope scope);

/* Charts and probes */

typedef struct statescope_names {
  const char* const* names;
  size_t count;
} statescope_names;

typedef struct statescope_limit {
  const char* state;
  double seconds;
} statescope_limit;

/* States and events that this leaves out are learned as they are reported. */
typedef struct statescope_shape {
  /* Paths such as "Move/Walk". A state's number is its index here. */
  statescope_names states;
  /* What clients may send. */
  statescope_names events;
  /* The states whose children are regions, active together. */
  statescope_names parallel;
  /* The states in which no stay is too long, and those in which a longer stay than this is a finding. */
  statescope_names resting;
  const statescope_limit* limits;
  size_t limit_count;
} statescope_shape;

/* Make one for each kind of machine. It lives as long as the scope. Gives 0 on failure. */
STATESCOPE_C_API statescope_chart statescope_chart_create(statescope_scope scope, const char* name,
                                                          const statescope_shape* shape);
/* Adds an event that clients may send, if the chart lacks it. It gets no index. */
STATESCOPE_C_API statescope_status statescope_chart_add_event(statescope_chart chart, const char* name);

/* What a probe supports. */
enum {
  STATESCOPE_CAN_SEND = 1,
  /* Of the shape's listed states only, so that the command's `index` is always one of them. */
  STATESCOPE_CAN_FORCE = 2,
  /* Of any known state, by the command's `name`. */
  STATESCOPE_CAN_FORCE_PATH = 4,
  /* The game steps the machine only when `statescope_may_step` says so. */
  STATESCOPE_CAN_PAUSE = 8,
  /* The state is sampled, so a brief one may be missing. */
  STATESCOPE_POLLED = 16
};

/* The machine begins with the first report. `user` comes back in its commands. Gives 0 on failure. */
STATESCOPE_C_API statescope_probe statescope_probe_create(statescope_chart chart, const char* name,
                                                          uint32_t supports, void* user);
STATESCOPE_C_API statescope_status statescope_probe_destroy(statescope_probe probe);
/* Adds to what it supports. After the first report, that starts a new life. */
STATESCOPE_C_API statescope_status statescope_support(statescope_probe probe, uint32_t supports);

/* The machine is now in the state with this number, because of `event` if there is one. An active state
 * records nothing. `file` is not copied: it is NULL, or stays unchanged for as long as the scope lives.
 * With no event and no values, a transition that was taken before needs no lock and no allocation. */
STATESCOPE_C_API statescope_status statescope_report(statescope_probe probe, int32_t state, const char* event,
                                                     const char* file, int32_t line);
/* The same, by path. A new path is added to the chart. */
STATESCOPE_C_API statescope_status statescope_report_path(statescope_probe probe, const char* path,
                                                          const char* event, const char* file, int32_t line);

/* Why a machine ignored an event. */
enum {
  STATESCOPE_NO_TRANSITION = 1,
  STATESCOPE_GUARDS_REFUSED = 2,
  STATESCOPE_ALREADY_THERE = 3,
  STATESCOPE_DEFERRED = 8,
  STATESCOPE_DECLINED = 13
};
STATESCOPE_C_API statescope_status statescope_refuse(statescope_probe probe, const char* event,
                                                     int32_t reason);

/* False while paused, but once for each `step` command. True for a stale handle: the game goes on. */
STATESCOPE_C_API bool statescope_may_step(statescope_probe probe);
/* Ends the machine. The next report begins a new life, as for a pooled object. */
STATESCOPE_C_API statescope_status statescope_end(statescope_probe probe);

/* Values */

enum {
  STATESCOPE_NONE,
  STATESCOPE_NUMBER,
  STATESCOPE_INTEGER,
  STATESCOPE_BOOLEAN,
  STATESCOPE_TEXT,
  STATESCOPE_VECTOR,
  /* Only in a payload that is none of the others. It is in `text`. */
  STATESCOPE_JSON
};

typedef struct statescope_variant {
  int32_t type;
  /* How many `parts` a vector has: 2 to 4. */
  int32_t size;
  /* In a command, this is set for an integer too. */
  double number;
  /* A boolean is 0 or 1 here. */
  int64_t integer;
  double parts[4];
  const char* text;
} statescope_variant;

typedef struct statescope_value_options {
  /* Lets clients `set` it: between `min` and `max`, unless both are 0. */
  bool tunable;
  double min;
  double max;
  /* Names an integer's values 0, 1, 2..., or lists the texts that clients may set. */
  statescope_names choices;
} statescope_value_options;

/* Adds a value, of the type of `first`, or replaces one of the same name. Gives its index, or a status. */
STATESCOPE_C_API int32_t statescope_expose(statescope_probe probe, const char* name,
                                           const statescope_variant* first,
                                           const statescope_value_options* options);
/* Keeps a copy, which is recorded with the next report or refusal, or the next frame if it is watched. */
STATESCOPE_C_API statescope_status statescope_store(statescope_probe probe, int32_t index,
                                                    const statescope_variant* value);
/* Records the stored values that changed, now. */
STATESCOPE_C_API statescope_status statescope_record_values(statescope_probe probe);

/* Commands */

enum {
  /* Handle the event `name`, with the payload `value`. `index` is its place in the shape, or -1. */
  STATESCOPE_SEND = 1,
  /* Go to the state with the path `name`. `index` is its place in the shape, or -1. */
  STATESCOPE_FORCE,
  /* Adopt `value` for the value with this `name` and `index`. It is checked, stored and recorded already. */
  STATESCOPE_SET,
  /* A client watches the probe's values in this frame. Store any that are out of date. */
  STATESCOPE_WATCH
};

/* Its text is valid until the next `statescope_next_command`, or the scope's end. */
typedef struct statescope_command {
  statescope_probe probe;
  void* user;
  int32_t verb;
  int32_t index;
  const char* name;
  statescope_variant value;
  /* The sender. */
  const char* by;
} statescope_command;

/* Call it once a frame in a loop, on one thread, until it returns false. The loop is exclusive. Act on each
 * command before the next call, which answers it: a send or force is taken if the probe reported a change
 * meanwhile. Pauses, steps and breakpoints are handled inside. */
STATESCOPE_C_API bool statescope_next_command(statescope_scope scope, statescope_command* command);

#ifdef __cplusplus
}
#endif
