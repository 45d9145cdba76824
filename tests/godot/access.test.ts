// The addon on a shared server: tokens, and TLS with a private authority.
import { expect } from "vitest";
import { makeCertificate, requireTokens, restart } from "../e2e/access";
import { Lab } from "../e2e/lab";
import { command } from "../e2e/with-sandbox";
import { runWorkshop, startWorkshop } from "./lab";
import { test } from "./with-godot";

test("the environment's token overrides the project's, and a refused one is one warning", async ({ box }) => {
  const tokens = await requireTokens(box);
  const settings = { "statescope/server/token": "sst_wrong" };
  const refused = new Lab(runWorkshop(box, { settings, env: { STATESCOPE_TOKEN: undefined } }));
  await expect.poll(() => refused.process.stderr).toContain("the token");
  await refused.quit();
  expect(refused.process.stderr.match(/WARNING|ERROR/g)).toEqual(["WARNING"]);
  expect(await box.json("ls")).toEqual([]);

  await startWorkshop(box, { settings, env: { STATESCOPE_TOKEN: tokens.report } });
});

test("TLS works with the authority that is named, and with no other", async ({ box }) => {
  const { ca, cert, key } = makeCertificate(box, "studio", "DNS:localhost,IP:127.0.0.1");
  await restart(box, "--tls-cert", cert, "--tls-key", key);
  box.env.STATESCOPE_CA = ca;
  const env = { STATESCOPE_URL: `https://localhost:${box.port}` };
  const wary = runWorkshop(box, { env: { ...env, STATESCOPE_CA: undefined } });
  await expect.poll(() => wary.stderr).toContain("the handshake failed");
  await wary.stop("SIGKILL");
  expect(await box.json("ls")).toEqual([]);

  await startWorkshop(box, { env });
  expect(await command(box, "force", "Guard", "Chase")).toMatchObject({ code: 0 });
});
