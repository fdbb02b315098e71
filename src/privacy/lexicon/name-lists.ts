import { createRequire } from "node:module";
import type { Faker } from "@faker-js/faker";
import { wordSet } from "../words.js";

/** Given names that are common in the world but missing from a list of American ones, or that a dictionary also has. */
export const SURE_GIVEN_NAMES: ReadonlySet<string> = wordSet(`
  john peter maria anna ana ben harry jimmy tom tommy sally martin victor billy bobby carol holly molly kelly terry jerry
  mike jenny nick josh ted tony timothy eric laura joey hector homer ruth troy warren lee
  aarav abdul abdullah aditya ahmed aisha akira alessandro ali amir amit amina ananya anders andrei anil anjali aoife arjun
  astrid ayesha bilal bjorn chidi chiara deepak dmitri eoin fatima femi francesca francesco giovanni giulia giuseppe hamza
  hans haruto hassan hiroshi hussein ibrahim igor imran ingrid jens joao jurgen karim katarzyna kavya kenji khalid klaus kofi
  krishna kwame lakshmi lars luca lukas mahmoud manoj matteo mehmet mei mohamed mohammed muhammad mustafa neha ngozi niamh
  nikhil niels oisin oleg olga omar pavel petr pierre piotr pooja priya rahul raj rajesh ravi rohan sanjay saoirse sergei
  siobhan sunil suresh sven svetlana takeshi tariq tomasz vijay vikram wei wolfgang xin yasmin yuki yusuf zainab
`);

type List = "given" | "family" | "towns" | "regions" | "streetKinds";

let loaded: Record<List, ReadonlySet<string>> | undefined;

/** In lower case. Regions are countries and states, which are too large to identify anyone. */
export function nameLists(): Record<List, ReadonlySet<string>> {
  if (loaded !== undefined) return loaded;
  const { faker } = createRequire(import.meta.url)("@faker-js/faker/locale/en") as { faker: Faker };
  const { person, location } = faker.definitions;
  const setOf = (...lists: readonly (readonly string[])[]): Set<string> =>
    new Set(lists.flat().map((name) => name.toLowerCase()));
  loaded = {
    given: setOf(...Object.values(person.first_name), [...SURE_GIVEN_NAMES]),
    family: setOf(...Object.values(person.last_name)),
    towns: setOf(location.city_name),
    regions: setOf(location.country, location.state, location.continent),
    streetKinds: setOf(location.street_suffix),
  };
  return loaded;
}
