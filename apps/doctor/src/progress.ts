import { Spinner } from "picospinner";

/** Shows a spinner on a terminal, and nothing in a pipe. */
export async function withProgress<T>(
  verb: string,
  total: number,
  work: (advance: () => void) => Promise<T>,
): Promise<T> {
  if (!process.stdout.isTTY) return work(() => {});
  let done = 0;
  const text = () => (total > 1 ? `${verb}: ${done} of ${total} profiles done` : verb);
  const spinner = new Spinner(text(), { colors: false });
  spinner.start();
  try {
    return await work(() => {
      done++;
      spinner.setText(text());
    });
  } finally {
    spinner.stop();
  }
}
