import { isSamePerson } from "../../core/people.js";
import type { Engine } from "../../index.js";
import type { User } from "../api.js";

/** The queues whose lists of reviewers leave this person out. */
export async function queuesClosedTo(engine: Engine, { name }: User): Promise<string[]> {
  const queues = await engine.reviews.queues();
  return queues
    .filter(({ reviewers }) => reviewers?.every((one) => !isSamePerson(one, name)))
    .map((queue) => queue.name);
}

/** An admin reads every queue, even one in which they may not decide. */
export async function queuesHiddenFrom(engine: Engine, user: User): Promise<string[]> {
  return user.roles.includes("admin") ? [] : queuesClosedTo(engine, user);
}
