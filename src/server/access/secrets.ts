import { hash, randomBytes } from "node:crypto";

export function newSecret(prefix: string): string {
  return `${prefix}_${randomBytes(32).toString("base64url")}`;
}

/** What is stored in a secret's place. With 256 random bits there is nothing to guess, so a fast hash is enough. */
export function hashOf(secret: string): string {
  return hash("sha256", secret);
}
