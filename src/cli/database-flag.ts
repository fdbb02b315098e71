export function isFile(database: string): boolean {
  return !/^(?::memory:|\w{2,}:\/\/)/.test(database);
}

/** Commands print their `--db` in hints, so its password is handed to the driver through the environment instead. */
export function withoutPassword(database: string): string {
  const url = /^postgres(ql)?:\/\//i.test(database) && URL.canParse(database) ? new URL(database) : undefined;
  const password =
    url?.searchParams.get("password") ?? decodeURIComponent(url?.password.replace(/%(?![\da-f]{2})/gi, "%25") ?? "");
  if (!url || !password) return database;
  process.env.PGPASSWORD = password;
  url.password = "";
  url.searchParams.delete("password");
  return url.href;
}
