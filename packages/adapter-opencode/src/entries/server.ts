// The half that runs in the server. OpenCode 1 calls `server`, and OpenCode 2 `setup`.
import { PLUGIN, SERVER_FILE } from "../facts.js";
import { type Context1, hooksFor1 } from "../host/opencode-1.js";
import { type Context2, hookInto2 } from "../host/opencode-2.js";
import { homeOfPlugin } from "../profiles.js";

const home = homeOfPlugin(import.meta.url, SERVER_FILE);

// OpenCode 1 loads every copy that it finds, and two would count each child twice. OpenCode 2 loads only one.
const CLAIMED = Symbol.for(`${PLUGIN}.claimed`);

export default {
  id: PLUGIN,
  async server(context: Context1) {
    if (CLAIMED in context) return {};
    const hooks = hooksFor1(home, context);
    Reflect.set(context, CLAIMED, true);
    return hooks;
  },
  // OpenCode 1 calls this too, with a context that has no tools.
  setup: async (context: Context2 | { tool?: undefined }) => context.tool && hookInto2(home, context),
};
