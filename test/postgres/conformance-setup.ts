import { startPgBouncer, startPostgres } from "../harness/servers.mjs";

export default async function setUp() {
  // Each test makes its own tables, and none here restarts the server.
  const postgres = await startPostgres({ fsync: "off" });
  const pooler = process.env.PGBOUNCER ? await startPgBouncer(postgres) : undefined;
  process.env.SUREFOOT_TEST_POSTGRES = (pooler ?? postgres).url;
  return async () => {
    await pooler?.stop();
    await postgres.stop();
  };
}
