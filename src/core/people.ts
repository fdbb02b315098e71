import { digest } from "./ids.js";

/** One person, however their name is typed. */
export function nameDigest(name: string): string {
  return digest(name.normalize("NFKC").trim().toLowerCase());
}

export function isSamePerson(one: string | undefined, other: string): boolean {
  return one !== undefined && (one === other || nameDigest(one) === nameDigest(other));
}
