// How the CLI treats the person at the terminal.
import { describe, expect } from "vitest";
import type { Sandbox } from "./harness";
import { hostileStory, Reporter, tellStory } from "./reporter";
import { expectError, test } from "./with-sandbox";

test("each mistake gets one line with the fix", async ({ box }) => {
  await tellStory(box);
  const mistakes: [string, RegExp][] = [
    ["histroy door", /no command "histroy"; did you mean "history"\?/],
    ["break ad", /did you mean "add"\?/],
    ["history --evnt Push", /no option --evnt; did you mean "--event"\?/],
    ["history door lift", /"lift" is one argument too many/],
    ["history --from", /--from.*STATE/],
    ["why", /needs MACHINE, as in: statescope why /],
    ["send door", /needs EVENT/],
    ["history dor", /"dor".*did you mean "door"\?/],
    ["history --to Chasee", /"Chasee".*did you mean "(Hunt\/)?Chase"\?/],
    ["history --chart Enemi", /did you mean "Enemy"\?/],
    ["history --kind transitions", /did you mean "transition"\?/],
    ["wait door Opne", /did you mean "Open"\?/],
    ["machines --at soon", /"soon" is not a time; write it like 90, 1\.5s/],
    ["history --start 9 --end 3", /start/],
    ["history --last many", /"many" is not a whole number/],
    ["export --format cvs", /did you mean "csv"\?/],
    ["export dor", /did you mean "door"\?/],
    ["export --format perfetto --kind refusal", /machine, chart and time only/],
    ["export -o missing/run.csv", /cannot write "missing\/run.csv"/],
    ["export -o /dev/full", /cannot write/],
    ["break add", /say where to break/],
    ["break add door --if health", /is not a condition/],
    ["serve --port 70000", /from 0 to 65535/],
    ["rm", /needs the id/],
    ["ls -r missing.statescope", /missing\.statescope/],
  ];
  for (const [line, message] of mistakes) expectError(await box.cli(...line.split(" ")), message);
  expectError(await box.cli("pause", ""), /MACHINE is empty/);
});

test("a server that is not running gets one line that says what to do", async ({ box }) => {
  await box.server.stop();
  for (const line of ["ls", "watch", "send north RedButton", "export"]) {
    expectError(
      await box.cli(...line.split(" ")),
      /no server at http:\/\/127\.0\.0\.1:\d+.*statescope serve/,
    );
  }
});

test("STATESCOPE_URL is read as people write it", async ({ box }) => {
  const ls = (url: string) => box.start("statescope", ["ls"], { STATESCOPE_URL: url }).result;
  for (const url of [`${box.url}/`, `localhost:${box.port}`, `ws://127.0.0.1:${box.port}\r`]) {
    expect(await ls(url), url).toMatchObject({ code: 0 });
  }
  expectError(await ls("ftp://["), /write it like http:/);
});

test("every command has help with examples", async ({ box }) => {
  const { stdout } = await box.cli("--help");
  const commands = [...stdout.matchAll(/^ {2}([a-z]+) {2,}/gm)].map((match) => match[1] ?? "");
  expect(commands).toEqual(expect.arrayContaining(["serve", "history", "break", "clip"]));
  for (const command of [...commands, "break add"]) {
    const help = await box.cli(...command.split(" "), "--help");
    expect(help).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`Examples:\n  statescope ${command}`),
    });
  }
});

test("-r and --json may come before the command", async ({ box }) => {
  const game = await tellStory(box);
  await Reporter.join(box, { game: "newer" });
  expect(JSON.parse((await box.cli("--json", "-r", game.id, "ls")).stdout)).toMatchObject({ game: "story" });
});

describe("in a terminal", () => {
  async function onTerminal(box: Sandbox, line: string, env: NodeJS.ProcessEnv = {}): Promise<string> {
    const run = box.shell(`script -qec '${line}' /dev/null < /dev/null`, {
      TERM: "xterm",
      NO_COLOR: "",
      ...env,
    });
    expect(await run.result).toMatchObject({ code: 0 });
    return run.stdout.replaceAll("\r\n", "\n");
  }

  test("a table is coloured, unless NO_COLOR is set or it is piped", async ({ box }) => {
    await tellStory(box);
    const table = [
      "ID  NAME     CHART  STATES     FOR",
      "#3  door     Door   Open    10.000",
      "#2  enemy/2  Enemy  Idle    40.000",
    ];
    const lines = (text: string) => text.trimEnd().split("\n").sort();
    expect(await onTerminal(box, "statescope machines")).toContain("\u001b[32mOpen\u001b[0m");
    expect(lines(await onTerminal(box, "statescope machines", { NO_COLOR: "1" }))).toEqual(table.toSorted());
    expect(lines((await box.cli("machines")).stdout)).toEqual(table.toSorted());
  });

  test("hostile names cannot steer it", async ({ box }) => {
    await (await Reporter.join(box)).report(hostileStory);
    for (const command of ["machines", "history", "history --json", "stats", 'why "#10"', "export"]) {
      const shown = await onTerminal(box, `statescope ${command}`, { NO_COLOR: "1" });
      expect(shown, command).toContain("\\u001b[31mred\\u009b\\u202e");
      expect(shown.replaceAll("\n", ""), command).not.toMatch(/[\p{Cc}\u202e]/u);
    }
  });

  test("a long export draws a progress bar, and clears it", async ({ box }) => {
    await box.start("crowd", ["--machines", "100", "--transitions", "100000"]).result;
    // The reader's delay is what makes the export long.
    const shown = await onTerminal(box, "statescope export | { head -c 1000000; sleep 1; cat; } > run.csv");
    expect(shown).toMatch(/\r\[#+ *\] +\d+% +[\d.]+ MB.*\r +\r$/s);
  });
});
