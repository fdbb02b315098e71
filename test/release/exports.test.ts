// The tables under "Exports" in the reference are the list of public names.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { manifest, root, subpaths } from "./project.js";

const page = (name) => readFileSync(join(root, "docs", name), "utf8");
const [manual, exportTables] = page("reference.md").split("\n## Exports\n");
const namesIn = (cell) => [...cell.matchAll(/`(\w+)`/g)].map(([, name]) => name);

const declarationsOf = (subpath) => join(root, manifest.exports[subpath.replace(manifest.name, ".")].types);
const program = ts.createProgram(subpaths.map(declarationsOf), { module: ts.ModuleKind.NodeNext, types: [] });
const checker = program.getTypeChecker();

describe.each(subpaths)("%s", (subpath) => {
  const table = exportTables.split(`### ${subpath}\n`)[1].split("\n#")[0];
  const rows = [...table.matchAll(/^\|(.*)\|(.*)\| \[.*\]\(([^#)]*).*\|$/gm)].map(([, values, types, link]) => ({
    values: namesIn(values),
    types: namesIn(types),
    text: link ? page(link) : manual,
  }));

  test("exports exactly the names that the reference lists", async () => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(declarationsOf(subpath)));
    const declared = checker.getExportsOfModule(module).map(({ name }) => name);
    expect(declared.sort()).toEqual(rows.flatMap(({ values, types }) => [...values, ...types]).sort());
    expect(Object.keys(await import(subpath)).sort()).toEqual(rows.flatMap(({ values }) => values).sort());
  });

  test("each value is described on the page that its row links to", () => {
    const missing = rows.flatMap(({ values, text }) => values.filter((name) => !RegExp(`\\b${name}\\b`).test(text)));
    expect(missing).toEqual([]);
  });
});
