import { plural } from "@gate/core";
import { hasFailed, type Report } from "./examine.js";
import { inert, paint, table } from "./output.js";

const COLOURS = { gated: "green", off: "dim", OPEN: "red", unverified: "yellow" } as const;

export function reportAsJson(reports: Report[]): string {
  const targets = reports.map(({ runtime, target, mode, verdict, summary, checks }) => ({
    runtime: runtime.id,
    version: target.version ?? null,
    profile: target.name,
    home: target.home,
    mode,
    verdict,
    summary,
    checks: checks.map((check) => ({
      id: check.id,
      status: check.status,
      message: check.message,
      fix: check.status === "pass" ? null : check.fix,
    })),
  }));
  return JSON.stringify({ targets });
}

export function reportAsText(reports: Report[], { verbose = false } = {}): string[] {
  const rows = reports.map((report) => [...rowsOf(report), ...(verbose ? passedRows(report) : [])]);
  const lines = table(rows.flat(), (cell, column) =>
    column === 1 && cell in COLOURS ? paint(COLOURS[cell as keyof typeof COLOURS], cell) : cell,
  );
  return [
    headline(reports),
    "",
    ...reports.flatMap(({ runtime, target }, index) => [
      ...(reports[index - 1]?.runtime === runtime
        ? []
        : [paint("bold", inert(`${runtime.id} ${target.version ?? "(unknown version)"}`))]),
      ...lines.splice(0, rows[index]?.length),
    ]),
  ];
}

function headline(reports: Report[]): string {
  const total = plural(reports.length, "profile");
  const needy = reports.filter(({ checks }) => checks.some(({ status }) => status !== "pass")).length;
  const unproved = reports.some((report) => report.verdict === "unverified" && !hasFailed(report));
  const state =
    needy > 0
      ? `${needy} of ${total} ${needy === 1 ? "needs" : "need"} attention`
      : `${total} checked, and nothing needs attention`;
  return `${state}. ${unproved ? "Run gate-doctor for the proof." : "No tokens were spent."}`;
}

/** One row for a healthy profile. A failure takes the summary's place, since the summary would be untrue. */
function rowsOf(report: Report): string[][] {
  const { target, verdict, summary, checks } = report;
  const problems = checks.filter((check) => check.status !== "pass");
  const failuresFirst = problems.toSorted(
    (a, b) => Number(a.status === "warn") - Number(b.status === "warn"),
  );
  const details = failuresFirst.flatMap(({ status, message, fix }) => [
    status === "warn" ? `warning: ${message}` : message,
    `fix: ${fix}`,
  ]);
  const [first = "", ...rest] = hasFailed(report) ? details : [summary, ...details];
  return [
    [target.name, verdict === "open" ? "OPEN" : verdict, first],
    ...rest.map((detail) => ["", "", detail]),
  ];
}

function passedRows({ checks }: Report): string[][] {
  return checks
    .filter(({ status }) => status === "pass")
    .map(({ id, message }) => ["", "", `${id}: ${message}`]);
}
