// Drives games/lab.cpp, which takes orders on its standard input.
import { type Process, type Sandbox, until } from "./harness";

/** The environment for a game that is to connect to `--url=URL`, if that is among the flags. */
export function urlIn(flags: string[]): NodeJS.ProcessEnv {
  const url = flags.find((flag) => flag.startsWith("--url="))?.slice("--url=".length);
  return url ? { STATESCOPE_URL: url } : {};
}

export class Lab {
  private orders = 0;

  constructor(
    readonly process: Process,
    readonly id = "",
  ) {}

  /** Starts the game, and waits until the server has its machines. */
  static start(box: Sandbox, ...flags: string[]): Promise<Lab> {
    return Lab.attach(box, box.start("lab", flags, urlIn(flags)));
  }

  /** The same for a game that has been started, such as the lab's twin in Godot. */
  static async attach(box: Sandbox, process: Process, machineCount = 4): Promise<Lab> {
    const [, id = ""] = await process.printed(/recording (\S+)\n/);
    await until("the lab's machines", async () => {
      const machines = await box.json("machines", "-r", id).catch(() => []);
      return machines.length >= machineCount;
    });
    return new Lab(process, id);
  }

  /** Gives the game's answer, once it has carried the order out. */
  async order(line: string): Promise<string> {
    const number = ++this.orders;
    this.process.write(`${line}\n`);
    const [, answer = ""] = await this.process.printed(new RegExp(`^${number}: (.*)\n`, "m"));
    return answer;
  }

  /** Ends the game cleanly, with all its records sent. */
  async quit(): Promise<void> {
    await this.order("quit");
    await this.process.result;
  }
}
