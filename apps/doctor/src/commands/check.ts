import { examineAll, hasFailed } from "../examine.js";
import { print } from "../output.js";
import { reportAsJson, reportAsText } from "../report.js";
import { findSubjects, type Selection, withVersions } from "../subjects.js";

export async function run(
  options: Selection & { quick?: boolean; json?: boolean; verbose?: boolean },
): Promise<number> {
  const reports = await examineAll(await withVersions(findSubjects(options)), options);
  print(...(options.json ? [reportAsJson(reports)] : reportAsText(reports, options)));
  return reports.some(hasFailed) ? 1 : 0;
}
