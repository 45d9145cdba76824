// The C API's shared library, used by a C program that is compiled outside the checkout.
import { copyFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { program, repository } from "./harness";
import { takeRedButton } from "./red-button";
import { command, recordingWhere, test } from "./with-sandbox";

test("a C99 program needs only the headers and the library to take the red button", async ({ box }) => {
  cpSync(join(repository, "lib/include"), join(box.dir, "include"), { recursive: true });
  copyFileSync(join(repository, "examples/traffic_light_c/main.c"), join(box.dir, "main.c"));
  copyFileSync(program("libstatescope_c.so"), join(box.dir, "libstatescope_c.so"));
  const flags = "-std=c99 -Wall -Wextra -Wpedantic -Werror -Iinclude -L. -Wl,-rpath,'$ORIGIN'";
  expect(await box.shell(`cc ${flags} main.c -lstatescope_c -o light`).result).toMatchObject({ code: 0 });

  const game = box.start(join(box.dir, "light"));
  expect(await takeRedButton(box)).toMatchObject({ file: "main.c" });
  await command(box, "pause", "north");
  await command(box, "force", "north", "Red");
  expect((await command(box, "force", "north", "Orange")).rows).toMatchObject([
    { taken: true, states: ["Orange"] },
  ]);
  expect((await command(box, "send", "north", "RedButon")).rows).toMatchObject([
    { reason: "unknown event", message: expect.stringContaining('did you mean "RedButton"') },
  ]);

  expect((await game.stop()).code).toBe(0);
  await recordingWhere(box, (recording) => recording.ended === "clean");
});

test("the library exports the header's functions and nothing else", async ({ box }) => {
  const header = join(repository, "lib/include/statescope/statescope.h");
  const declared = await box.shell(`grep -oP '^STATESCOPE_C_API .*?\\K\\w+(?=\\()' "$FILE" | sort`, {
    FILE: header,
  }).result;
  const exported = await box.shell('nm -D --defined-only --format=just-symbols "$FILE" | sort', {
    FILE: program("libstatescope_c.so"),
  }).result;
  expect(declared.stdout).toContain("statescope_report\n");
  expect(exported.stdout).toBe(declared.stdout);
});
