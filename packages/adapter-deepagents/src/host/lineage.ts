import { AsyncLocalStorage } from "node:async_hooks";

/** The child inside which code is running, with its root session. */
export const lineage = new AsyncLocalStorage<{ session: string }>();
