// @ts-check
import { execFile } from "node:child_process";

const COMMAND = ["sayso", "hook", "stop"];
const TIME_LIMIT_MS = 30000;

/**
 * Runs sayso's Stop hook. A fault gives an empty answer, so the agent carries on.
 * @param {string} session
 * @param {string} cwd
 * @returns {Promise<{reason?: string, systemMessage?: string}>}
 */
function ask(session, cwd) {
  return new Promise((resolve) => {
    const [program, ...args] = COMMAND;
    const child = execFile(program, args, { cwd, timeout: TIME_LIMIT_MS }, (_error, stdout) => {
      try {
        resolve(JSON.parse(stdout));
      } catch {
        resolve({});
      }
    });
    child.stdin?.on("error", () => resolve({}));
    child.stdin?.end(JSON.stringify({ hook_event_name: "session.idle", session_id: session, cwd }));
  });
}

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Sayso = async ({ client, directory }) => {
  /** Sessions whose turn was interrupted or failed. They go idle too, and must stay so. @type {Set<string>} */
  const cutShort = new Set();

  /** @param {string} id */
  async function judge(id) {
    const { reason, systemMessage } = await ask(id, directory);
    if (reason) {
      await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: reason }] } });
    }
    if (systemMessage) {
      await client.tui.showToast({ body: { message: systemMessage, variant: "warning" } });
    }
  }

  return {
    "chat.message": async ({ sessionID }) => {
      cutShort.delete(sessionID);
    },
    event: async ({ event }) => {
      if (event.type === "session.error" && event.properties.sessionID) {
        cutShort.add(event.properties.sessionID);
      } else if (event.type === "session.idle" && !cutShort.has(event.properties.sessionID)) {
        await judge(event.properties.sessionID).catch(() => {});
      }
    },
  };
};
