import { useLogin } from "../access/identity";

const EXAMPLE = `#include <statescope/statescope.hpp>

namespace ss = statescope;
ss::Scope scope({.game = "city", .allow_control = true});
ss::Machine light(scope, chart, crossing, "north");
while (running) {
  scope.frame(dt);
  light.update(dt);
}`;

/** Shown while no game is connected. */
export function Connect() {
  const url = new URL(".", location.href).href.replace(/\/$/, "");
  const token = useLogin() ? "  STATESCOPE_TOKEN=<a token with the report role> \\\n" : "";
  return (
    <section className="connect" aria-label="Connect a game">
      <div>
        <h2>Connect a game</h2>
        <p>No game is connected. One appears here as soon as it starts, with every machine in it.</p>
        <p>In Godot 4, enable the Statescope plugin in the project's settings, and run the game.</p>
        <p>Or run an example:</p>
        <pre>{`STATESCOPE_URL=${url} \\\n${token}  build/bin/traffic_light`}</pre>
      </div>
      <div>
        <p>In a C++ game, link the library and add a scope:</p>
        <pre>{EXAMPLE}</pre>
      </div>
    </section>
  );
}
