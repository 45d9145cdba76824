import { expect, test } from "@playwright/test";
import { Fleet } from "../e2e/fleet/fleet";
import { until } from "../e2e/harness";
import { Dashboard } from "./dashboard";

test("the dashboard drives a game on another server, and says while NATS is unreachable", ({ page }) =>
  Fleet.with(1, async (fleet) => {
    const [a, b] = await fleet.pair();
    await page.goto(b.url);
    a.start("traffic_light");
    await new Dashboard(page).button("RedButton").first().click();
    await until("the command", async () => (await a.json("history", "--event", "RedButton")).length > 0);

    const banner = page.getByRole("alert").filter({ hasText: "Not recording" });
    await fleet.nats.kill(0);
    await expect(banner).toContainText("NATS is unreachable");
    // A server that starts now cannot even tell who may come in.
    await b.server.stop();
    await expect(banner).toBeHidden();
    const serving = b.serve();
    await expect(banner).toContainText("NATS is unreachable");
    await fleet.nats.startNode(0);
    await serving;
    await expect(page.getByRole("alert")).toHaveCount(0);
  }));
