import { defineConfig } from "vitest/config";
import usual from "../vitest.config";

export default defineConfig({ test: { ...usual.test, include: ["windows/*.test.ts"] } });
