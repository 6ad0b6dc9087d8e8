// The half that runs in the terminal UI. OpenCode 1 calls `tui`, and OpenCode 2 `setup`.
import { attend } from "../dialog/attend.js";
import { screenOf1, screenOf2, type TerminalApi1, type TerminalApi2 } from "../dialog/screens.js";
import { DIALOG_FILE, PLUGIN } from "../facts.js";
import { homeOfPlugin } from "../profiles.js";

const home = homeOfPlugin(import.meta.url, DIALOG_FILE);

export default {
  id: PLUGIN,
  async tui(api: TerminalApi1) {
    api.lifecycle.onDispose(attend(home, screenOf1(api)));
  },
  setup: (api: TerminalApi2) => attend(home, screenOf2(api)),
};
