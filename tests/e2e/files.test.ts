// Recordings as files that people pass around: whole, damaged and foreign.
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { jsonLines, type Sandbox } from "./harness";
import { download, tellStory } from "./reporter";
import { expectError, recordingWhere, test } from "./with-sandbox";

async function storyFile(box: Sandbox): Promise<string> {
  const game = await tellStory(box);
  await game.end();
  const file = await download(box, game.id);
  await expect.poll(() => box.cli("rm", game.id)).toMatchObject({ code: 0 });
  return file;
}

/** A copy with a new number at this offset of SQLite's header. */
function withHeaderField(bytes: Buffer, offset: number, value: number): Buffer {
  const copy = Buffer.from(bytes);
  copy.writeUInt32BE(value, offset);
  return copy;
}
const userVersion = 60;
const applicationId = 68;

test("a file that is truncated, foreign or newer gets a message that says which", async ({ box }) => {
  const whole = readFileSync(await storyFile(box));
  const files: [Buffer, RegExp][] = [
    [whole.subarray(0, whole.length / 2), /truncated/],
    [whole.subarray(0, whole.length - 1), /truncated/],
    [whole.subarray(0, 50), /truncated/],
    [Buffer.alloc(0), /empty|truncated|not a (Statescope )?recording/],
    [Buffer.from("machine,from,to\n".repeat(100)), /not a (Statescope )?recording/],
    [withHeaderField(whole, applicationId, 0), /not a (Statescope )?recording/],
    [withHeaderField(whole, userVersion, 1000), /newer/],
  ];
  for (const [bytes, message] of files) {
    writeFileSync(join(box.dir, "bad.statescope"), bytes);
    expectError(await box.cli("history", "-r", "bad.statescope"), message);
    expectError(await box.cli("open", "bad.statescope"), message);
    const upload = await fetch(`${box.url}/api/v1/file`, { method: "POST", body: new Uint8Array(bytes) });
    expect((await upload.json()).error.message).toMatch(message);
  }
  expect(await box.json("ls")).toEqual([]);
});

test("a damaged block is a gap, and the rest opens", async ({ box }) => {
  await box.start("crowd", ["--machines", "100", "--transitions", "1000000"]).result;
  const { id } = await recordingWhere(box, (recording) => recording.ended);
  const bytes = readFileSync(await download(box, id));
  // Nearly all of the file is compressed blocks, and the middle of a page is never its header.
  const page = bytes.readUInt16BE(16);
  const middle = (Math.floor(bytes.length / page / 2) + 0.5) * page;
  writeFileSync(join(box.dir, "damaged.statescope"), Buffer.from(bytes).fill(0x55, middle, middle + 64));

  const whole = await box.json("history", "enemy/7");
  const rows = await box.json("history", "enemy/7", "-r", "damaged.statescope");
  const gaps = rows.filter((row) => row.kind === "gap");
  expect(gaps).toHaveLength(1);
  const [gap] = gaps;
  const outside = whole.filter(
    (row) => row.position < gap.position || row.position >= gap.position + gap.count,
  );
  expect(outside.length).toBeGreaterThan(whole.length / 2);
  expect(rows.filter((row) => row !== gap)).toEqual(outside);

  for (const format of ["csv", "perfetto"]) {
    const result = await box.cli("export", "enemy/7", "--format", format, "-r", "damaged.statescope");
    expect(result).toMatchObject({ code: 0, stdout: expect.stringMatching(new RegExp(`gap.*${gap.count}`)) });
  }
  await box.json("clip", "enemy/7", "-r", "damaged.statescope", "-o", "clip.statescope");
  expect(await box.json("history", "enemy/7", "-r", "clip.statescope")).toHaveLength(rows.length);
});

test("reading a file changes nothing in its folder, which may be read-only and oddly named", async ({
  box,
}) => {
  const folder = join(box.dir, "bug report #1 100%?");
  const file = join(folder, "敵 run.statescope");
  mkdirSync(folder);
  copyFileSync(await storyFile(box), file);
  chmodSync(file, 0o444);
  chmodSync(folder, 0o555);
  const look = () => [
    readdirSync(folder),
    readFileSync(file),
    statSync(file).mtimeMs,
    statSync(folder).mtimeMs,
  ];
  const before = look();
  try {
    for (const line of [
      "ls",
      "machines",
      "history door",
      "why door",
      "stats",
      "export",
      "clip -o c.statescope",
    ]) {
      expect(await box.cli(...line.split(" "), "-r", file), line).toMatchObject({ code: 0, stderr: "" });
    }
    expectError(await box.cli("note", "text", "-r", file), /is a file/);
    expectError(await box.cli("send", "door", "Push", "-r", file), /is a file/);
    expectError(await box.cli("rm", file), /takes an id/);
    expect(look()).toEqual(before);
  } finally {
    chmodSync(folder, 0o755);
  }
});

test("open gives the file to a running server", async ({ box }) => {
  const file = await storyFile(box);
  const [opened] = await box.json("open", file);
  expect(opened.url).toContain(opened.id);
  expect(await box.json("history", "-r", opened.id)).toEqual(await box.json("history", "-r", file));
  expect(await box.json("open", file)).toEqual([opened]);
});

test("with no server, open serves the file itself, and never changes it", async ({ box }) => {
  const file = await storyFile(box);
  const before = readFileSync(file);
  await box.server.stop();
  const viewer = box.start("statescope", ["open", file]);
  const [url] = await viewer.printed(/http:\/\/[\d.]+:\d+(?=\D)/);
  const ask = (...args: string[]) => box.start("statescope", args, { STATESCOPE_URL: url }).result;
  const [{ id }] = jsonLines((await ask("ls", "--json")).stdout);
  expect(jsonLines((await ask("history", "door", "--json")).stdout)).toHaveLength(3);
  await ask("note", "text");
  await ask("rm", id);
  expect(await viewer.stop("SIGINT")).toMatchObject({ code: 0 });
  expect(readFileSync(file).equals(before)).toBe(true);
});
