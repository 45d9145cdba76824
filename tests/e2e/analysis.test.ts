import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { JSDOM } from "jsdom";
import { expect } from "vitest";
import { brawl } from "./brawl";
import { program, repository } from "./harness";
import { download } from "./reporter";
import { expectError, test } from "./with-sandbox";

const victim = "<f> & co";

test("a live game and its file give the same finding", async ({ box }) => {
  const game = await brawl(box, "1", victim);
  const [live, ...others] = await box.json("findings");
  expect(live).toMatchObject({ kind: "stuck", machine: victim, time: 8, machines: 1 });
  expect(others).toEqual([]);
  await game.end();
  const file = await download(box, game.id);
  expect(await box.json("findings", "-r", file)).toEqual([{ ...live, recording: file }]);
});

test("findings --watch waits for a game, prints each finding once, and ends with the game", async ({
  box,
}) => {
  const watcher = box.shell("exec statescope findings --watch --json 2>&1");
  await watcher.printed(/waiting for a game/);
  const game = await brawl(box, "1", victim);
  await watcher.printed(/"kind":"stuck"/);
  await game.report([{ machine: victim, time: 60, kind: "KIND_REFUSAL", reason: "REASON_CYCLE_CUT" }]);
  await game.end();
  const { code, stdout } = await watcher.result;
  expect(code).toBe(0);
  expect(stdout.match(/"kind":"\w+"/g)).toEqual(['"kind":"stuck"', '"kind":"cycle"']);
  expectError(await box.cli("findings", "--watch", "--game", "brawl"), /follows one recording/);
});

test.for(["traffic_light", "worker", "player", "grid_object", "enemy", "arena", "arena --enemies 60"])(
  "healthy runs of %s have no finding",
  async (command, { box }) => {
    const script = `for seed in 0 1 3; do ${command} --seconds 90 --seed $seed >/dev/null || exit; done`;
    expect(await box.shell(script).result).toMatchObject({ code: 0 });
    const runs = await box.json("ls");
    expect(runs).toMatchObject(Array(3).fill({ ended: "clean", dropped: 0 }));
    for (const run of runs) expect(run.transitions).toBeGreaterThan(5);
    expect(new Set(runs.map((run) => run.frame)).size).toBe(3);
    expect(await box.json("findings", "--game", runs[0].game)).toEqual([]);
  },
);

test("builds are filtered, added up and compared", async ({ box }) => {
  await brawl(box, "1");
  await brawl(box, "2", victim);
  await brawl(box, "2", victim);
  expect(await box.json("ls", "--build", "2")).toHaveLength(2);
  expect(await box.json("findings", "--tag", "level=pit 1")).toEqual([]);
  expect(await box.json("findings", "--game", "brawl")).toMatchObject([{ recordings: 2, machines: 2 }]);
  expect((await box.json("totals", "--build", "2"))[0]).toMatchObject({ state: "Idle", count: 206 });
  expect(await box.json("diff", "build=1", "build=2")).toMatchObject([
    { kind: "parting", machine: victim, a: "Down -> Idle", b: "", time_a: 9 },
  ]);
  expectError(await box.cli("findings", "--game", "brawll"), /did you mean "brawl"/);
  expectError(await box.cli("findings", "--build", ""), /need a name/);
  expectError(await box.cli("findings", "--build", "1", "--build", "2"), /one name each/);
});

test("check gives exit codes and JUnit XML", async ({ box }) => {
  await brawl(box, "1", victim);
  const check = (rules: string) => {
    writeFileSync(join(box.dir, "rules.toml"), rules);
    return box.cli("check", "rules.toml", "--junit", "report.xml");
  };
  const holds = "[[rule]]\r\nstate = 'Fight'\r\nat_most = '1s'\r\n";
  expect(await check(`\ufeff${holds}`)).toMatchObject({ code: 0 });
  expect(await check(`${holds}machine = 'nobody'`)).toMatchObject({ code: 1 });
  expectError(await check(holds.replace("Fight", "Fihgt")), /line 2 .*did you mean "Fight"/);
  expect(readFileSync(join(box.dir, "report.xml"), "utf8")).toMatch(/<error .*line 2 of the rules/);
  expectError(await box.cli("check", "rules.toml", "--junit", "./rules.toml"), /write over the rules/);

  expect(await check(`${holds}${holds}machine = 'nobody'\n[[rule]]\nno_findings = true`)).toMatchObject({
    code: 1,
  });
  const xml = readFileSync(join(box.dir, "report.xml"), "utf8");
  const { document } = new JSDOM(xml, { contentType: "text/xml" }).window;
  expect(document.querySelectorAll("testcase")).toHaveLength(3);
  expect(document.querySelector("error")?.getAttribute("type")).toBe("unknown");
  expect(document.querySelector("failure")?.textContent).toContain(`at 8 s, ${victim} has been in Down`);
});

test("record returns the program's exit code, and leaves no older run behind", async ({ box }) => {
  writeFileSync(join(box.dir, "run.statescope"), "an older run");
  const script = 'echo "$STATESCOPE_URL" "$@"; exit 7';
  const result = await box.cli(
    "record",
    "-o",
    "run.statescope",
    "--",
    "sh",
    "-c",
    script,
    "sh",
    "[a,b]",
    "--json",
  );
  expect(result.code).toBe(7);
  expect(result.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+ \[a,b\] --json\n$/);
  expect(result.stdout).not.toContain(`${box.url} `);
  expect(existsSync(join(box.dir, "run.statescope"))).toBe(false);
  expectError(await box.cli("record", "-o", "run.statescope", "--", "./missing"), /cannot run ".\/missing"/);
  expect(readdirSync(box.dir).filter((name) => name.startsWith("."))).toEqual([]);
});

test("record keeps every game of a script, and coverage merges them", async ({ box }) => {
  const script = 'for seed in 1 2; do "$0" --machines 5 --transitions 30 --seed $seed; done';
  expect(await box.cli("record", "-o", "runs", "--", "sh", "-c", script, program("crowd"))).toMatchObject({
    code: 0,
  });
  const files = readdirSync(join(box.dir, "runs")).map((name) => join("runs", name));
  expect(files).toHaveLength(2);
  const [both] = await box.json("coverage", "-r", "runs");
  expect(await box.json("coverage", "-r", ...files)).toEqual([both]);
  for (const file of files)
    expect((await box.json("coverage", "-r", file))[0].percent).toBeLessThan(both.percent);
  expect(await box.cli("coverage", "-r", "runs", "--fail-under", "50%")).toMatchObject({ code: 0 });
  expect(await box.cli("coverage", "-r", "runs", "--fail-under", "100")).toMatchObject({ code: 1 });
});

for (const fault of ["stuck", "flapping"]) {
  test(`a ${fault} machine that is planted in the crowd is caught by name`, async ({ box }) => {
    const flags = ["--machines", "2000", "--transitions", "500000", "--seed", "5", "--plant", fault];
    const { stdout } = await box.start("crowd", flags).result;
    expect(await box.json("findings")).toMatchObject([{ kind: fault, machine: stdout.trim(), machines: 1 }]);
  });
}

test("the manual's walk from a finding to a rule goes as it says", async ({ box }) => {
  const manual = readFileSync(join(repository, "docs/analysis.md"), "utf8");
  const walk = manual.split("\n## ").find((section) => section.startsWith("From a finding to a rule")) ?? "";
  writeFileSync(join(box.dir, "rules.toml"), /```toml\n(.*?)```/s.exec(walk)?.[1] ?? "");
  const steps = [...walk.matchAll(/^\$ (.*)\n((?:(?!\$ |```).*\n)*)/gm)];
  expect(steps.length).toBeGreaterThan(4);
  for (const [, command = "", output] of steps) {
    const shell = box.start("/bin/sh", ["-c", `exec 2>&1; ${command}`], {
      PATH: `${program("")}:${process.env.PATH}`,
    });
    expect((await shell.result).stdout, command).toBe(output);
  }
});
