import type { Locator, Page } from "@playwright/test";

/** The dashboard's parts, found as a screen reader finds them. */
export class Dashboard {
  constructor(readonly page: Page) {}

  panel(name: "Machines" | "Graph" | "Timeline" | "Log" | "Details" | "Pinned machines" | "Totals"): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  button(name: string | RegExp, within: Page | Locator = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  get status(): Locator {
    return this.page.getByRole("status", { name: "Status" });
  }

  get cursor(): Locator {
    return this.page.getByRole("slider", { name: "Time cursor" });
  }

  /** A state in the graph. */
  state(path: string): Locator {
    return this.button(`State ${path}`, this.panel("Graph"));
  }

  machine(name: string): Locator {
    return this.panel("Machines")
      .getByRole("button")
      .filter({ has: this.page.getByText(name, { exact: true }) });
  }

  /** The log's rows that hold this text, newest first. */
  records(text: string | RegExp): Locator {
    return this.panel("Log").getByRole("button").filter({ hasText: text });
  }

  /** Waits until the graph lights a state. It looks on every frame, so that it misses no brief one. */
  async shows(path: string): Promise<void> {
    await this.page.waitForFunction(
      (label) =>
        [...document.querySelectorAll(".box[aria-current=true]")].some((box) => box.ariaLabel === label),
      `State ${path}`,
    );
  }

  async tab(name: "Control" | "Inspector" | "Breakpoints" | "Analysis"): Promise<void> {
    await this.button(new RegExp(`^${name}( \\d+)?$`), this.panel("Details")).click();
  }
}
