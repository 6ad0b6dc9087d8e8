/** Runs the jobs that share a key one after another, in the order given. An idle key costs nothing. */
export function takeTurns(): <T>(key: string, job: () => Promise<T>) => Promise<T> {
  const last = new Map<string, Promise<unknown>>();
  return async (key, job) => {
    const turn = last.get(key)?.then(job, job) ?? job();
    last.set(key, turn);
    try {
      return await turn;
    } finally {
      if (last.get(key) === turn) last.delete(key);
    }
  };
}
