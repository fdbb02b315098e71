// Throwaway servers on loopback, for the tests and the benchmark. test/harness/install-servers installs them.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

const DEBIAN = "/usr/lib/postgresql";
const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "surefoot-test");
const newest = existsSync(DEBIAN) ? Math.max(...readdirSync(DEBIAN).map(Number)) : undefined;
const PATH = [process.env.PATH, `${DEBIAN}/${newest}/bin`, "/usr/sbin", join(CACHE, "temporal/bin")].join(":");
/** Neither PostgreSQL nor PgBouncer runs as root. */
const USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-server-"));
  if (USER.uid) chownSync(folder, USER.uid, USER.gid);
  return folder;
}

/** Resolves, once `probe` succeeds, with the function that ends the program. */
async function launch(program, args, options, probe) {
  const child = spawn(program, args, {
    env: { ...process.env, PATH },
    stdio: ["ignore", "ignore", "pipe"],
    ...options,
  });
  let log = "";
  child.stderr.on("data", (text) => {
    log = (log + text).slice(-1_000_000);
  });
  await once(child, "spawn");
  const gone = once(child, "exit");
  const end = (signal) => child.kill(signal) && gone;
  for (
    let tries = 0;
    !(await probe().then(
      () => true,
      () => false,
    ));
    tries++
  ) {
    if (child.exitCode !== null || tries > 1200) {
      await end("SIGKILL");
      throw new Error(`${program} did not start: ${log}`);
    }
    await sleep(50);
  }
  return { end, log: () => log };
}

export async function query(url, sql, values) {
  const client = new pg.Client(url).on("error", () => {});
  try {
    await client.connect();
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

export async function startPostgres(settings = {}) {
  const [folder, port] = [newFolder(), await freePort()];
  const options = { ...USER, cwd: folder };
  const init = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"];
  execFileSync("initdb", init, { ...options, env: { ...process.env, PATH }, stdio: "pipe" });
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: "", max_connections: 300, ...settings };
  const args = ["-D", "data", ...Object.entries(all).map(([name, value]) => `--${name}=${value}`)];
  const start = () => launch("postgres", args, options, () => query(url, "SELECT 1"));
  let running = await start();
  return {
    url,
    port,
    log: () => running.log(),
    /** No checkpoint and no goodbye: the next start has to recover from the log. */
    crash: () => running.end("SIGQUIT"),
    async restart() {
      running = await start();
    },
    async stop() {
      await running.end("SIGQUIT");
      rmSync(folder, { recursive: true });
    },
  };
}

/** In transaction mode, with few server connections, so that they change hands all the time. */
export async function startPgBouncer(postgres) {
  const [folder, port] = [newFolder(), await freePort()];
  const settings = `[databases]
postgres = host=127.0.0.1 port=${postgres.port} user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
default_pool_size = 4
max_client_conn = 500`;
  writeFileSync(join(folder, "pgbouncer.ini"), settings);
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const { end } = await launch("pgbouncer", ["pgbouncer.ini"], { ...USER, cwd: folder }, () => query(url, "SELECT 1"));
  return { url, stop: async () => [await end("SIGKILL"), rmSync(folder, { recursive: true })] };
}

export async function startTemporal() {
  const port = await freePort();
  const args = [
    "server",
    "start-dev",
    "--headless",
    "--ip",
    "127.0.0.1",
    "--port",
    String(port),
    "--log-level",
    "error",
  ];
  const { end } = await launch("temporal", args, {}, async () => {
    const socket = connect(port, "127.0.0.1");
    await once(socket, "connect").finally(() => socket.destroy());
    const check = ["operator", "namespace", "describe", "-n", "default", "--address", `127.0.0.1:${port}`];
    execFileSync("temporal", check, { env: { ...process.env, PATH }, stdio: "ignore" });
  });
  return { address: `127.0.0.1:${port}`, stop: () => end("SIGKILL") };
}
