/** The name of Kevin's MCP server. Every host starts the names of its tools with it. */
export const SERVER = "kevin";
