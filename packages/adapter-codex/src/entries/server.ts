import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { codexHome } from "../host/home.js";
import { createServer } from "../host/server.js";

// Codex ends a server by closing its input or by a signal. An ordinary exit also saves the code cache.
process.stdin.on("end", () => process.exit());
process.on("SIGTERM", () => process.exit());
void createServer(codexHome()).connect(new StdioServerTransport());
