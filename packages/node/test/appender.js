// node appender.js PATH NAME COUNT
import { setTimeout as sleep } from "node:timers/promises";
import { appendLine } from "../dist/lines.js";

const [path, name, count] = process.argv.slice(2);
for (let index = 0; index < Number(count); index++) {
  appendLine(path, { name, index });
  await sleep(index % 10);
}
