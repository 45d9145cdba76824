import { Reporter } from "../e2e/reporter";
import { expect, test } from "./fixtures";

test("a pinned recording cannot be deleted until it is unpinned", async ({ box, app }) => {
  await (await Reporter.join(box)).end();
  await app.page.goto(`${box.url}/#page=games`);
  await app.button("Pin story").click();
  await expect(app.button("Pin story")).toHaveAttribute("aria-pressed", "true");
  await expect(app.button("Delete story")).toBeDisabled();
  expect(await box.json("ls")).toMatchObject([{ pinned: true }]);
  await app.button("Pin story").click();
  await expect(app.button("Delete story")).toBeEnabled();
});

test("a banner says that the server is not recording", async ({ box, app }) => {
  await box.server.stop();
  box.start("statescope", ["serve", "--port", box.port, "--data", box.data, "--keep-free", "100000TB"]);
  await expect(app.page.getByRole("alert").filter({ hasText: "Not recording" })).toContainText("disk");
});
