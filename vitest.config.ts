import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["src/**/*.test.ts"], testTimeout: 30_000 } },
      { test: { name: "integration", include: ["test/**/*.test.ts"], testTimeout: 240_000, fileParallelism: false } },
    ],
  },
});
