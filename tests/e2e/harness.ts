// A real server, games and the CLI in a private folder. Vitest and Playwright both use it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Process, type Result } from "./process";

export { Process, type Result, until } from "./process";

export const repository = fileURLToPath(new URL("../..", import.meta.url));

/** The path of one of our programs, in STATESCOPE_BIN or else build/bin. */
export function program(name: string): string {
  return resolve(repository, process.env.STATESCOPE_BIN ?? "build/bin", name);
}

/** A line of the CLI's `--json` output, or a reply of the API. */
// biome-ignore lint/suspicious/noExplicitAny: the tests are what checks these shapes
export type Json = any;

export function jsonLines(text: string): Json[] {
  return text
    .split("\n")
    .filter((line) => line !== "")
    .map((line) => JSON.parse(line));
}

export const bearer = (token?: string): Record<string, string> =>
  token ? { Authorization: `Bearer ${token}` } : {};

export class Sandbox {
  /** The working directory of every process, removed by `close`. */
  readonly dir = mkdtempSync(join(tmpdir(), "statescope-test-"));
  /** The server's data folder. */
  readonly data = join(this.dir, "recordings");
  /** Where games keep their spools, and the server looks for them. */
  readonly spools = join(this.dir, "spools");
  /** Such as `http://127.0.0.1:41234`. It stays the same when the server restarts. */
  url = "";
  server!: Process;
  /** More options for `statescope serve`. */
  serveOptions: string[] = [];
  /** What processes get besides STATESCOPE_URL. `api` and reporters use its STATESCOPE_TOKEN too. */
  env: NodeJS.ProcessEnv = {};
  private readonly processes: Process[] = [];

  private constructor() {}

  /** Makes the folder and starts a server on a free port. The caller must `close` it. */
  static async start(): Promise<Sandbox> {
    const sandbox = new Sandbox();
    try {
      await sandbox.serve();
    } catch (error) {
      await sandbox.close();
      throw error;
    }
    return sandbox;
  }

  /** Makes only the folder. The caller must `close` it. */
  static withoutServer(): Sandbox {
    return new Sandbox();
  }

  get port(): string {
    return this.url ? new URL(this.url).port : "0";
  }

  /** Starts the server, or after `server.stop()` starts it again with the same port and data. */
  async serve(): Promise<void> {
    this.server = this.start("statescope", [
      "serve",
      "--port",
      this.port,
      "--data",
      this.data,
      ...this.serveOptions,
    ]);
    [this.url] = await this.server.printed(/https?:\/\/[\d.]+:\d+(?=\D)/);
  }

  /** Starts one of our programs, or any other by its absolute path, pointed at this server. */
  // biome-ignore lint/suspicious/useAdjacentOverloadSignatures: the static `start` is no overload of this
  start(name: string, args: string[] = [], env: NodeJS.ProcessEnv = {}): Process {
    const started = new Process(program(name), args, {
      cwd: this.dir,
      env: {
        ...process.env,
        STATESCOPE_URL: this.url,
        STATESCOPE_TOKEN: undefined,
        STATESCOPE_SPOOL: this.spools,
        STATESCOPE_CA: undefined,
        XDG_CACHE_HOME: join(this.dir, "cache"),
        XDG_DATA_HOME: join(this.dir, "data"),
        ...this.env,
        ...env,
      },
    });
    this.processes.push(started);
    return started;
  }

  /** Runs a line of bash, with our programs on the PATH. */
  shell(line: string, env: NodeJS.ProcessEnv = {}): Process {
    return this.start("/bin/bash", ["-c", line], { PATH: `${program(".")}:${process.env.PATH}`, ...env });
  }

  cli(...args: string[]): Promise<Result> {
    return this.start("statescope", args).result;
  }

  /** Runs the CLI with `--json` and parses its lines. Exit code 2 throws. */
  async json(...args: string[]): Promise<Json[]> {
    const { code, stdout, stderr } = await this.cli(...args, "--json");
    if (code !== 0 && code !== 1) throw new Error(`statescope ${args.join(" ")}: exit ${code}: ${stderr}`);
    return jsonLines(stdout);
  }

  /** Calls a method of the HTTP API. */
  async api(
    method: string,
    request: object = {},
    token = this.env.STATESCOPE_TOKEN,
  ): Promise<{ status: number; body: Json }> {
    const response = await fetch(`${this.url}/api/v1/${method}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...bearer(token) },
      body: JSON.stringify(request),
    });
    return { status: response.status, body: await response.json() };
  }

  /** Ends every process that was started here, and removes the folder. */
  async close(): Promise<void> {
    await Promise.all(this.processes.map((started) => started.stop("SIGKILL")));
    rmSync(this.dir, { recursive: true, force: true });
  }
}
