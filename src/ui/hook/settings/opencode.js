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

/**
 * For OpenCode 1. An idle session can't be held, so sending it back starts another turn.
 * @type {import("@opencode-ai/plugin").Plugin}
 */
const server = async ({ client, directory }) => {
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

/**
 * For OpenCode 2, where a message added before the session goes idle keeps the turn going.
 * @param {import("@opencode/plugin/promise/plugin").Context} context
 */
async function setup({ session, location }) {
  await session.hook("experimental.idle", async ({ sessionID, background }) => {
    // It is waiting for its own work, and will be woken.
    if (background.some((work) => work.sessionID === sessionID)) return;
    const { reason, systemMessage } = await ask(sessionID, location.directory);
    if (reason) {
      await session.synthetic({ sessionID, text: reason, description: systemMessage }).catch(() => {});
    }
  });
}

export default { id: "sayso", server, setup };
