// A real file system that a test can fill: a tmpfs in a mount namespace of its own, which ends with the sandbox.
import { mkdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Process, Sandbox } from "../harness";

export class SmallDisk {
  static readonly bytes = 32 * 2 ** 20;

  private constructor(
    private readonly holder: Process,
    private readonly folder: string,
  ) {}

  /** Mounts it as the sandbox's data folder. */
  static async mount(box: Sandbox): Promise<SmallDisk> {
    mkdirSync(box.data);
    const script = `mount -t tmpfs -o size=${SmallDisk.bytes} none "$0" && echo mounted && exec cat`;
    const holder = box.start("/usr/bin/unshare", [
      "--map-root-user",
      "--mount",
      "sh",
      "-c",
      script,
      box.data,
    ]);
    await holder.printed(/mounted/);
    return new SmallDisk(holder, `/proc/${holder.pid}/root${box.data}`);
  }

  /** The start of a command line whose program sees the disk. */
  get enter(): string[] {
    return ["/usr/bin/nsenter", `--target=${this.holder.pid}`, "--user", "--mount", "--preserve-credentials"];
  }

  get free(): number {
    const { bavail, bsize } = statfsSync(this.folder);
    return bavail * bsize;
  }

  /** Takes all of the free space but so many bytes. */
  fill(leaving: number): void {
    try {
      writeFileSync(join(this.folder, "filler"), Buffer.alloc(Math.max(0, this.free - leaving)), {
        flag: "a",
      });
    } catch (error) {
      // The server was writing too.
      if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
    }
  }

  empty(): void {
    rmSync(join(this.folder, "filler"), { force: true });
  }
}
