import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { codexHome } from "../host/home.js";
import { createServer } from "../host/server.js";

// Its timers would keep the server running after Codex has gone.
process.stdin.on("end", () => process.exit());
void createServer(codexHome()).connect(new StdioServerTransport());
