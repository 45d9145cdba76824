import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = process.env.STATESCOPE_URL ?? "http://127.0.0.1:7867";
const ownPage = /^http:\/\/(localhost|127\.0\.0\.1):5173$/;

export default defineConfig({
  plugins: [react()],
  // A proxy may serve the dashboard under a path.
  base: "./",
  build: { target: "es2022", assetsInlineLimit: 0, modulePreload: false, reportCompressedSize: false },
  server: {
    port: 5173,
    strictPort: true,
    proxy: {
      "/api": {
        target: server,
        ws: true,
        changeOrigin: true,
        // Only the development page passes for the server's own. A foreign page keeps its Origin,
        // so the server still refuses it.
        configure(proxy) {
          for (const event of ["proxyReq", "proxyReqWs"]) {
            proxy.on(event, (request) => {
              if (ownPage.test(request.getHeader("origin"))) request.setHeader("origin", server);
            });
          }
        },
      },
    },
  },
});
