import { SurefootError } from "./errors.js";

/** Awaits the import of optional packages. If one is missing, the error has the command that installs them. */
export async function optional<T>(loading: Promise<T>, problem: string, packages: string): Promise<T> {
  try {
    return await loading;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw cause;
    throw new SurefootError("missing_dependency", problem, `Run: npm install ${packages}`, { cause });
  }
}
