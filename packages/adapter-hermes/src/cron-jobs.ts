import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface CronJob {
  id?: string;
  name?: string;
  prompt?: string;
  model?: string;
  enabled?: boolean;
  no_agent?: boolean;
  schedule?: { kind?: string; display?: string };
  repeat?: { times?: number | null };
}

export function readCronJobs(home: string): CronJob[] {
  const path = join(home, "cron", "jobs.json");
  if (!existsSync(path)) return [];
  try {
    const stored = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    return [stored.jobs ?? stored].flat();
  } catch (cause) {
    throw new Error(`${path} is not valid JSON`, { cause });
  }
}

export function hasAgentJobs(home: string): boolean {
  return readCronJobs(home).some((job) => job.enabled !== false && !job.no_agent);
}
