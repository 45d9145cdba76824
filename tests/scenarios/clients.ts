// The clients that must pass the scenarios. Each has a game called "lab", with the same machines and orders.
import type { Sandbox } from "../e2e/harness";
import { Lab } from "../e2e/lab";
import { test } from "../e2e/with-sandbox";
import { startGodotLab } from "../godot/lab";
import { test as withGodot } from "../godot/with-godot";

interface Client {
  name: string;
  test: typeof test;
  /** The flags are --no-control, --wait-for-breakpoints, --small-buffer and --url=URL. */
  start(box: Sandbox, ...flags: string[]): Promise<Lab>;
  /** More transitions than the small buffer and the sockets' buffers hold. */
  overflow: number;
}

export const clients: Client[] = [
  { name: "the C++ library", test, start: Lab.start, overflow: 3_000_000 },
  { name: "the Godot addon", test: withGodot, start: startGodotLab, overflow: 2_100_000 },
];
