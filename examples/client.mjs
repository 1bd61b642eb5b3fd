// Plays a game to its end through `scnc serve`: node client.mjs [FILE.scn [SEED [BOT]]]
// It needs Node 18 and no packages. Set SCNC if the scnc command is not on the PATH.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

function connect() {
  const server = spawn(process.env.SCNC ?? "scnc", ["serve"], { stdio: ["pipe", "pipe", "inherit"] });
  const waiting = new Map();
  let lastId = 0;

  const failAll = (error) => waiting.forEach(({ reject }) => reject(error));
  server.on("error", failAll);
  server.stdin.on("error", () => {}); // The other two handlers say what went wrong.
  server.on("close", () => failAll(new Error("scnc serve has stopped")));

  createInterface({ input: server.stdout }).on("line", (line) => {
    const { id, result, error } = JSON.parse(line);
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (error) reject(Object.assign(new Error(error.message), error));
    else resolve(result);
  });

  const call = (method, params) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      server.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: lastId, method, params }) + "\n");
    });
  return { call, close: () => server.stdin.end() };
}

const [path = "two_towers.scn", seed = "1", bot = "greedy"] = process.argv.slice(2);
const { call, close } = connect();
try {
  const { program, title } = await call("compile", { path });
  let state = await call("new_game", { program, seed: Number(seed) });
  const { game } = state;
  console.log(title);

  let told = 0;
  for (let turn = 0; !state.over; turn++) {
    const [player] = state.to_act;
    // Your own front end would show `view` and `decision` here, and build the action from `choices`.
    const action = await call("bot", { game, player, name: bot, seed: turn });
    state = await call("apply", { game, player, action });

    const events = await call("events", { game, since: told }); // With no player, what a spectator sees.
    told += events.length;
    for (const event of events) console.log(`  ${event.text}`);
  }

  const { label, winners } = state.outcome;
  console.log(`Game over: ${label}. Winners: ${winners.join(" ") || "nobody"}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  close();
}
