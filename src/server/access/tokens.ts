import { type Engine, isSamePerson, type Records, SurefootError } from "../../index.js";
import type { User } from "../api.js";
import { hashOf, newSecret } from "./secrets.js";
import { type Person, toUser } from "./users.js";

export const TOKENS = "surefoot.tokens";
export const SESSIONS = "surefoot.sessions";
export const LINKS = "surefoot.links";

const ID_LENGTH = 12;

export interface Token extends User {
  /** Tells one person's tokens apart. It is no secret. */
  readonly id: string;
  readonly createdAt: Date;
}

/** The secret is returned once; only its hash is stored. A person may have several tokens. */
export async function createToken({ records }: Engine, person: Person): Promise<Token & { readonly secret: string }> {
  const user = toUser(person);
  const secret = newSecret("sf");
  await records.update(TOKENS, hashOf(secret), () => user);
  return { id: hashOf(secret).slice(0, ID_LENGTH), ...user, createdAt: new Date(), secret };
}

export async function listTokens({ records }: Engine): Promise<Token[]> {
  const stored = await records.list<User>(TOKENS);
  return stored.map(({ id, value, savedAt }) => ({ id: id.slice(0, ID_LENGTH), ...value, createdAt: savedAt }));
}

/** By ID, ends one token and the sessions begun with it. By name, ends all the person's tokens, sessions and links. */
export async function revokeToken({ records }: Engine, nameOrId: string): Promise<void> {
  let count = 0;
  for (const collection of [TOKENS, LINKS, SESSIONS]) {
    for (const { id, value } of await records.list<{ name: string }>(collection)) {
      if (id.slice(0, ID_LENGTH) !== nameOrId && !isSamePerson(value.name, nameOrId)) continue;
      await records.update(collection, id, () => undefined);
      count++;
    }
  }
  if (count > 0) return;
  throw new SurefootError("not_found", `No token or session has the name or ID "${nameOrId}".`, "List the tokens.");
}

export async function userOfToken(records: Records, tokenHash: string): Promise<User | undefined> {
  return (await records.get<User>(TOKENS, tokenHash))?.value;
}
