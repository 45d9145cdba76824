// Writes what the addon says in a short story to captured/, for replay.test.ts.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repository, Sandbox, until } from "../e2e/harness";
import { Relay } from "../scenarios/relay";
import { startGodotLab } from "./lab";

const box = await Sandbox.start();
const relay = await Relay.start(box);
try {
  const lab = await startGodotLab(box, `--url=${relay.url}`);
  const command = (line: string) => box.json(...line.split(" "), "--timeout", "60");
  await box.json("break", "add", "hero", "--enters", "Dash");
  for (const line of [
    "send hero Hit --data 30",
    "send hero Stop",
    "set hero position 1.5,-2",
    "send hero Rush",
    "resume",
  ]) {
    await command(line);
  }
  await lab.order("reload 2");
  // A server that has lost the recording is sent a snapshot.
  const committed = async () => (await box.json("history", "gate*", "--kind", "began")).length === 2;
  await until("the second gate", committed);
  await new Promise((resolve) => setTimeout(resolve, 1000));
  await box.server.stop();
  rmSync(box.data, { recursive: true });
  await box.serve();
  await until("the game's return", async () => (await box.json("machines").catch(() => [])).length > 0);
  await command("force hero Attack");
  await lab.quit();

  const connections = relay.passed.filter((messages) => messages.length > 1);
  for (const [name, messages] of Object.entries({ first: connections[0], second: connections.at(-1) })) {
    // Those that only tell the time are many, and one is enough.
    const lines = (messages ?? []).map(String);
    const isIdle = (line: string) => line.includes('"batch"') && !line.includes('"slots"');
    const kept = lines.filter((line, index) => !isIdle(line) || index === lines.findIndex(isIdle));
    writeFileSync(join(repository, "tests/godot/captured", `${name}.jsonl`), `${kept.join("\n")}\n`);
  }
} finally {
  await relay.close();
  await box.close();
}
