# UNBUILT: this file has not been through a Docker build. Check it before you rely on it.
FROM node:24-slim AS build
WORKDIR /app
COPY . .
RUN rm -rf node_modules dist && npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
USER node
# Node itself is the process that gets SIGTERM.
ENTRYPOINT ["node", "dist/cli/main.js"]
CMD ["--help"]
