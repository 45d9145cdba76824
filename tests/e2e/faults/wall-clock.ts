// A time of day that a test sets for the programs that it starts, through libfaketime. Steady clocks stay true.
import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Process, Sandbox } from "../harness";

export class WallClock {
  readonly env: NodeJS.ProcessEnv;
  private readonly file: string;

  constructor(box: Sandbox) {
    const library = readdirSync("/usr/lib")
      .map((folder) => join("/usr/lib", folder, "faketime/libfaketimeMT.so.1"))
      .find(existsSync);
    if (!library) throw new Error("libfaketime is not installed");
    this.file = join(box.dir, "wall-clock");
    this.env = {
      LD_PRELOAD: library,
      FAKETIME_TIMESTAMP_FILE: this.file,
      FAKETIME_NO_CACHE: "1",
      FAKETIME_DONT_FAKE_MONOTONIC: "1",
      FAKETIME_FORCE_MONOTONIC_FIX: "0",
      NO_FAKE_STAT: "1",
    };
    this.set(0);
  }

  /** So many days from the true time. */
  set(days: number): void {
    writeFileSync(`${this.file}.new`, `${days < 0 ? "" : "+"}${days}d\n`);
    renameSync(`${this.file}.new`, this.file);
  }

  /** libfaketime leaves these two behind when its process is killed. */
  static tidyAfter(started: Process): void {
    void started.result.then(() => {
      for (const name of ["faketime_shm", "sem.faketime_sem"])
        rmSync(`/dev/shm/${name}_${started.pid}`, { force: true });
    });
  }
}
