// A client of OpenCode's server, in the words of either line.

/** Opens a session. On OpenCode 1 each call lasts for its whole turn, and on OpenCode 2 it does not. */
export async function openSession({ post }, { version, cwd }) {
  if (version.startsWith("1.")) {
    const { id } = await post("/session", {});
    return {
      audit: (subject) => post(`/session/${id}/command`, { command: "audit", arguments: subject }),
      say: (text, ...mentioned) =>
        post(`/session/${id}/message`, {
          parts: [{ type: "text", text }, ...mentioned.map((name) => ({ type: "agent", name }))],
        }),
    };
  }
  const { id } = (await post("/api/session", { location: { directory: cwd } })).data;
  return {
    audit: (subject) => post(`/api/session/${id}/command`, { name: "audit", text: subject }),
    say: (text, ...mentioned) =>
      post(`/api/session/${id}/prompt`, { text, agents: mentioned.map((name) => ({ name })) }),
  };
}
