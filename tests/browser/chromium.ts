import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

function find(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found =
    process.env.CHROMIUM ??
    NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its full path.");
  return found;
}

/** The system's Chromium, kept from calling home. */
export const launchOptions = {
  executablePath: find(),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
};

export const LAPTOP = { width: 1440, height: 860 };
export const PHONE = { width: 390, height: 780 };
