/* A traffic light in C. Press Ctrl-C to stop it. */
#include <statescope/statescope.h>

#include <signal.h>

#ifdef _WIN32
#include <windows.h>
static void wait_a_frame(void) { Sleep(16); }
#else
#include <poll.h>
static void wait_a_frame(void) { poll(NULL, 0, 16); }
#endif

static volatile sig_atomic_t stopped = 0;

static void stop(int number) { stopped = number; }

// [light]
enum { GREEN, ORANGE, RED };
static const char* const states[] = {"Green", "Orange", "Red"};
static const char* const events[] = {"RedButton"};
static const double seconds[] = {2, 1, 2};

typedef struct Light {
  int state;
  double lit_for;
  statescope_probe probe;
} Light;

static void set_state(Light* light, int state) {
  light->state = state;
  light->lit_for = 0;
  statescope_report(light->probe, state, NULL, STATESCOPE_HERE);
}

static void run_commands(statescope_scope scope) {
  statescope_command command;
  while (statescope_next_command(scope, &command)) {
    Light* light = command.user;
    if (command.verb == STATESCOPE_FORCE) set_state(light, command.index);
    if (command.verb == STATESCOPE_SEND && command.index == 0 && light->state != RED) set_state(light, RED);
  }
}

static void play(void) {
  const statescope_scope scope =
      statescope_scope_create(&(statescope_scope_options){.game = "traffic_light_c", .allow_control = true});
  const statescope_chart chart = statescope_chart_create(
      scope, "TrafficLight", &(statescope_shape){.states = {states, 3}, .events = {events, 1}});
  Light light = {0};
  light.probe = statescope_probe_create(
      chart, "north", STATESCOPE_CAN_SEND | STATESCOPE_CAN_FORCE | STATESCOPE_CAN_PAUSE, &light);
  set_state(&light, GREEN);

  for (const double dt = 0.016; !stopped; wait_a_frame()) {
    statescope_tick(scope, dt);
    run_commands(scope);
    if (!statescope_may_step(light.probe)) continue;
    light.lit_for += dt;
    if (light.lit_for >= seconds[light.state]) set_state(&light, (light.state + 1) % 3);
  }
  statescope_scope_destroy(scope);
}
// [/light]

int main(void) {
  signal(SIGINT, stop);
  signal(SIGTERM, stop);
  play();
  return 0;
}
