// Child processes that a test can read from, wait for and stop.
import { type ChildProcess, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

export interface Result {
  /** Null if a signal ended the process. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Polls until `probe` gives a truthy value, and returns it. */
export async function until<T>(
  what: string,
  probe: () => T | Promise<T>,
  timeoutMs = 60_000,
): Promise<Exclude<T, false | null | undefined>> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await probe();
    if (value) return value as Exclude<T, false | null | undefined>;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await sleep(25);
  }
}

const running = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

export class Process {
  stdout = "";
  stderr = "";
  done = false;
  /** Settles when the process has ended and all its output is read. */
  readonly result: Promise<Result>;
  private readonly child: ChildProcess;

  constructor(path: string, args: string[], options: { cwd: string; env: NodeJS.ProcessEnv }) {
    this.child = spawn(path, args, options);
    running.add(this.child);
    this.child.stdout?.setEncoding("utf8").on("data", (text: string) => {
      this.stdout += text;
    });
    this.child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.stderr += text;
    });
    for (const source of [this.child, this.child.stdin]) {
      source?.on("error", (error: Error) => {
        this.stderr += `${error.message}\n`;
      });
    }
    this.result = new Promise((resolve) => {
      this.child.on("close", (code) => {
        running.delete(this.child);
        this.done = true;
        resolve({ code, stdout: this.stdout, stderr: this.stderr });
      });
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  write(text: string): void {
    this.child.stdin?.write(text);
  }

  signal(signal: NodeJS.Signals): void {
    this.child.kill(signal);
  }

  /** Waits until the standard output matches. Fails at once if the process ends first. */
  printed(pattern: RegExp): Promise<RegExpMatchArray> {
    return until(`${pattern} from ${this.child.spawnfile}`, () => {
      const match = this.stdout.match(pattern);
      if (!match && this.done) {
        throw new Error(`${this.child.spawnfile} ended without printing ${pattern}: ${this.stderr}`);
      }
      return match;
    });
  }

  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<Result> {
    this.signal(signal);
    return this.result;
  }
}
