// Drives games/lab.cpp, which takes orders on its standard input.
import { type Process, type Sandbox, until } from "./harness";

export class Lab {
  private orders = 0;

  private constructor(
    readonly process: Process,
    readonly id: string,
  ) {}

  /** Starts the game, and waits until the server has its machines. */
  static async start(box: Sandbox, ...flags: string[]): Promise<Lab> {
    const process = box.start("lab", flags);
    const [, id = ""] = await process.printed(/recording (\S+)\n/);
    await until("the lab's machines", async () => {
      const machines = await box.json("machines", "-r", id).catch(() => []);
      return machines.length >= 4;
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
