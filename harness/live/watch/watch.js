// Feeds the report's player from the running job, and steers that. server.c describes the requests.
import { show } from "./player.js";

const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en", { maximumFractionDigits: 1 });
const STATES = { running: "Running", paused: "Paused", ended: "Ended" };
let paused = false;

function addButton(id, label, command) {
  const button = Object.assign(document.createElement("button"), { id, textContent: label });
  button.addEventListener("click", () => fetch(command(), { method: "POST" }).catch(end));
  byId("clock").before(button);
  return button;
}

function rowOf({ load, halo, senders, migrations, haloBytes, migrationBytes }, rank) {
  const row = document.createElement("tr");
  for (const value of [rank, load, halo, senders, migrations, haloBytes / 1e3, migrationBytes / 1e3]) {
    Object.assign(row.insertCell(), { className: "number", textContent: count(value) });
  }
  return row;
}

function end() {
  for (const button of buttons) button.disabled = true;
  if (!byId("state").textContent.startsWith(STATES.ended)) byId("state").textContent = `${STATES.ended}.`;
}

// The next request waits for the drawing, but for no timer, which a hidden tab would slow down.
async function follow() {
  for (let serial = 0, state = ""; state !== "ended"; ) {
    const response = await fetch(`state?after=${serial}`);
    if (response.status === 204) continue;
    const news = await response.json();
    ({ serial, state } = news);
    await show(news.films);
    paused = state === "paused";
    byId("pause").textContent = paused ? "Resume" : "Pause";
    byId("ranks").replaceChildren(...news.ranks.map(rowOf));
    byId("state").textContent = `${STATES[state]} at frame ${count(news.frame)} of ${count(news.frames)}.`;
  }
}

// The run has the clock, so the player's own controls of time go.
byId("play").hidden = byId("snapshot").hidden = document.querySelector(".side select").hidden = true;
byId("player").addEventListener("keydown", (event) => event.stopPropagation(), { capture: true });
const buttons = [
  addButton("pause", "Pause", () => (paused ? "resume" : "pause")),
  addButton("step", "Step", () => "step"),
  addButton("stop", "Stop", () => "stop"),
];
follow().then(end, end);
