// Each shell completes commands, options and files.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import type { Sandbox } from "../e2e/harness";
import { test } from "../e2e/with-sandbox";
import { succeed } from "./outside";

const scripts = '"$SOURCE/packaging/completions"';

/** Types a line, a tab and then Enter into a real terminal, where `statescope` is made to echo its words. */
function afterTab(box: Sandbox, shell: string, setUp: string, typed: string): Promise<string> {
  writeFileSync(
    join(box.dir, "type.zsh"),
    `zmodload zsh/zpty
     zpty shell "HOME=$PWD TERM=vt100 ${shell}"
     zpty -w shell '${setUp}; echo SET$((1 + 1))'
     zpty -r shell seen '*SET2*'
     zpty -w shell $'${typed}\\t\\C-aecho >line \\C-e; exit'
     while zpty -r shell seen; do :; done`,
  );
  return succeed(box, "zsh -f type.zsh; cat line");
}

const shells: Record<string, (box: Sandbox, typed: string) => Promise<string>> = {
  bash: (box, typed) => afterTab(box, "bash --norc -i", `source ${scripts}/statescope.bash`, typed),
  zsh: (box, typed) =>
    afterTab(box, "zsh -fi", `bindkey -e; fpath+=(${scripts}); autoload compinit; compinit -Du`, typed),
  async fish(box, typed) {
    const offers = await succeed(
      box,
      `HOME=$PWD fish --no-config -c 'source ${scripts}/statescope.fish; complete -C "${typed}"' | cut -f1`,
    );
    return offers === "" ? typed : typed.replace(/\S*$/, offers);
  },
};

describe.each(Object.entries(shells))("%s", (_, complete) => {
  test("completes from the grammar", async ({ box }) => {
    writeFileSync(join(box.dir, "bug.statescope"), "");
    for (const [typed = "", whole] of [
      ["hist", "history"],
      ["--json break rem", "--json break remove"],
      ["break add north --hit", "break add north --hit-count"],
      ["history --chart break --unf", "history --chart break --unfolded"],
      ["history -r bu", "history -r bug.statescope"],
      ["open bu", "open bug.statescope"],
      ["send bu", "send bu"],
    ]) {
      expect((await complete(box, `statescope ${typed}`)).trim()).toBe(`statescope ${whole}`);
    }
  });
});
