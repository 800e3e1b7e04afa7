// The benchmark's Node baseline: five tools on the official MCP SDK, and nothing else.
// It is the 1.x SDK, which the original JustAskMe ships and which starts sooner than 2.x.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "bare", version: "1" });
for (const name of ["one", "two", "three", "four", "five"]) {
  server.registerTool(
    name,
    { description: "Asks a question.", inputSchema: z.object({ question: z.string() }) },
    async ({ question }) => ({ content: [{ type: "text", text: question }] }),
  );
}
await server.connect(new StdioServerTransport());
