import { readFileSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { PAYMENTS, Project } from "./fixtures/project.js";

const fromRoot = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

describe("the built-in support flow", () => {
  it("takes the support samples to their outcomes and says how to decide the waiting ones", async () => {
    const args = ["run", "support", "--file", "examples/support-requests.csv"];
    const project = new Project({ [args.at(-1)]: fromRoot(args.at(-1)) });
    const { code, stdout, stderr } = await project.run(...args);
    expect(code).toBe(0);
    expect(stderr).toContain("No model is configured");
    for (const outcome of ["SUCCESS (resolved)", "SUCCESS (ticket_created)", "waiting (safety)"]) {
      expect(stdout).toContain(outcome);
    }
    expect(stdout).not.toMatch(/4242 4242|customer@example/);
    const suggested = /reviews decide .*/.exec(stdout)?.[0].split(" ") ?? [];
    expect(await project.run(...suggested)).toMatchObject({ code: 0, stdout: expect.stringContaining("Recorded") });
  });

  it("continues a run on a decision from another process, and refuses a second decision", async () => {
    const project = new Project();
    const report = "My laptop battery is swelling and the case is starting to separate. What should I do?";
    const [{ id, reviewId, output }] = (await project.json("run", "support", report)).lines;
    expect(output.status).toBe("awaiting_human");
    expect((await project.json("reviews", "list")).lines).toMatchObject([{ id: reviewId, priority: "critical" }]);

    const decided = await project.json("reviews", "decide", reviewId, "escalate", "--by", "ana");
    expect(decided.lines).toMatchObject([{ id, output: { status: "escalated", ticket: { priority: "critical" } } }]);
    expect((await project.json("records", "tickets")).lines).toHaveLength(1);
    const late = await project.run("reviews", "decide", reviewId, "approve", "--by", "bo");
    expect(late).toMatchObject({ code: 4, stderr: expect.stringContaining("escalate, by ana") });
  });
});

describe("a flow of one's own", () => {
  const payments = () => new Project({ "surefoot.config.ts": PAYMENTS });

  it("takes a valid edit, and keeps the review open after an invalid one", async () => {
    const project = payments();
    const [{ reviewId }] = (await project.json("run", "pay", "large order")).lines;
    const edit = (value: string) =>
      project.json("reviews", "decide", reviewId, "edit", "--by", "ana", "--value", value);
    expect(await edit("plenty")).toMatchObject({ code: 2, lines: [{ error: { code: "invalid_edit" } }] });
    expect((await edit("80")).lines).toMatchObject([{ exit: "SUCCESS", output: { amount: 80 } }]);
  });

  it("takes a reply after a request for more information", async () => {
    const project = payments();
    const [{ reviewId, requestId }] = (await project.json("run", "pay", "large order")).lines;
    await project.run("reviews", "decide", reviewId, "request_more_info", "--by", "ana");
    const replied = await project.json("reply", requestId, "small order");
    expect(replied.lines).toMatchObject([{ requestId, attempt: 2, exit: "SUCCESS" }]);
    expect(project.paid()).toEqual(["small order"]);
  });

  it("names the runs that changed code would strand, until they are cancelled", async () => {
    const project = payments();
    const [{ id }] = (await project.json("run", "pay", "large order")).lines;
    project.write("surefoot.config.ts", PAYMENTS.replaceAll("check", "confirm"));
    expect(await project.json("check")).toMatchObject({ code: 1, lines: [{ id }] });
    expect((await project.json("runs", "cancel", id)).lines).toMatchObject([{ status: "cancelled" }]);
    expect(await project.json("check")).toMatchObject({ code: 0, lines: [] });
  });

  it("has a worker finish what an interrupted command left, and stop on SIGTERM", async () => {
    const project = payments();
    const interrupted = await project.run("run", "pay", "interrupt");
    expect(interrupted).toMatchObject({ code: 130, stderr: expect.stringContaining(" worker") });
    expect(project.paid()).toEqual([]);

    const { child, result } = project.start("worker");
    await vi.waitUntil(() => project.paid().length > 0, { timeout: 20_000 });
    child.kill("SIGTERM");
    expect((await result).code).toBe(0);
    expect((await project.json("runs", "list")).lines).toMatchObject([{ exit: "SUCCESS" }]);
  });

  it("keeps what a node logs out of the results", async () => {
    const { lines, stderr } = await payments().json("run", "pay", "chatty");
    expect(lines).toMatchObject([{ exit: "SUCCESS" }]);
    expect(stderr).toContain("a line from a node");
  });

  it("prints no control sequence from a user's text", async () => {
    const project = payments();
    const hostile = "\u001b]0;title\u0007\u009b2J\u202e";
    project.write(
      "rows.jsonl",
      ["large", "fail"].map((word) => JSON.stringify({ message: word + hostile })).join("\n"),
    );
    const [waiting, failed] = (await project.json("run", "pay", "--file", "rows.jsonl")).lines;
    expect(waiting.output.message).toBe(`large${hostile}`);
    const results = await Promise.all([
      project.run("run", "pay", "--file", "rows.jsonl"),
      project.run("reviews", "show", waiting.reviewId),
      project.run("runs", "show", failed.id, "--state"),
      project.run("runs", "show", failed.id, "--json"),
      project.run(`--${hostile}`),
    ]);
    for (const { stdout, stderr } of results) {
      expect(stdout + stderr).toContain("title");
      expect(stdout + stderr).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
    }
  });
});

describe("mistakes", () => {
  it.each([
    [["run", "support", "my", "wifi"], 2, "in quotes"],
    [["run", "support", "- my wifi"], 2, "Put -- before"],
    [["run", "support", "rows.csv"], 2, "--file"],
    [["reviws"], 2, "Did you mean reviews?"],
    [["run", "suport", "text"], 3, "The flows are: support"],
    [["runs", "list"], 3, "There is no database"],
  ])("%j is explained, and makes no database", async (args, code, advice) => {
    const project = new Project({ "rows.csv": "message\nhello\n" });
    const message = expect.stringContaining(advice);
    expect(await project.json(...args)).toMatchObject({ code, stderr: message, lines: [{ error: { message } }] });
    expect(project.has("surefoot.db")).toBe(false);
  });

  it("says which kind of ID was given in place of another", async () => {
    const project = new Project({ "surefoot.config.ts": PAYMENTS });
    const [{ id }] = (await project.json("run", "pay", "large order")).lines;
    const result = await project.run("reviews", "decide", id, "approve", "--by", "ana");
    expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining(`runs show ${id}`) });
  });
});
