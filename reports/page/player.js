// Plays two films side by side. plots/film.h describes their tracks and flags.
const RANK = 0x0fff, UNOWNED = 0x2000, NO_GROUND = 0x4000, SUBSCRIBED = 0x8000;
const SNAPSHOT_MS = 100, MAP_PIXELS = 1100;

const byId = (id) => document.getElementById(id);
const { colours, blobs, cases } = JSON.parse(byId("films").textContent);
const layer = (name) => byId(`show-${name}`).checked;
const count = (number) => number.toLocaleString("en");
const slider = byId("snapshot");
const sides = [0, 1].map(createSide);
let timer = null;

function createSide() {
  const element = document.querySelector("#player template").content.children[0].cloneNode(true);
  document.querySelector("#player .sides").append(element);
  const [choice, map, loads, status] = element.children;
  const side = { element, choice, map, loads, status, film: null };
  choice.addEventListener("change", () => loadSide(side));
  return side;
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint16Array(await new Response(stream).arrayBuffer());
}

// Adds up the differences that reports/study/player.c stores, and notes who changed rank.
function integrate(film) {
  const { before, x, y, agent, snapshots } = film;
  film.migrated = new Uint8Array(agent.length);
  for (let i = 1; i < before.length; i++) before[i] += before[i - 1];
  snapshots.forEach(({ firstDot, dots }, index) => {
    for (let i = firstDot; i < firstDot + dots; i++) {
      if (!before[i]) continue;
      const earlier = snapshots[index - 1].firstDot + before[i] - 1;
      film.migrated[i] = agent[i] !== 0;
      x[i] += x[earlier];
      y[i] += y[earlier];
      agent[i] += agent[earlier];
    }
  });
}

async function loadSide(side) {
  const chosen = () => cases[byId("case").selectedIndex].films[side.choice.selectedIndex];
  const packed = chosen();
  const film = { ...packed };
  for (const [track, blob] of Object.entries(packed.tracks)) film[track] = await unpack(blobs[blob]);
  if (packed !== chosen()) return;
  integrate(film);
  side.film = film;
  const [width, height] = [film.columns * film.cellWidth, film.rows * film.cellHeight];
  film.zoom = MAP_PIXELS / Math.max(width, height);
  side.map.width = Math.ceil(width * film.zoom);
  side.map.height = Math.ceil(height * film.zoom);
  draw();
}

function loadContest() {
  const { films, featured } = cases[byId("case").selectedIndex];
  slider.max = films[0].snapshots.length - 1;
  sides.forEach((side, index) => {
    side.film = null;
    side.choice.replaceChildren(...films.map((film) => new Option(film.label)));
    side.choice.selectedIndex = featured[index];
    side.element.style.display = index < films.length ? "" : "none";
    loadSide(side);
  });
}

function drawSectors(pen, film, index) {
  const [sectors, subscribed] = [layer("sectors"), layer("subscribed")];
  const cells = film.columns * film.rows;
  const edge = (cell, size) => Math.round(cell * size * film.zoom);
  film.cell.subarray(index * cells, (index + 1) * cells).forEach((value, cell) => {
    if (value & NO_GROUND) return;
    const [column, row] = [cell % film.columns, Math.floor(cell / film.columns)];
    const [x, y] = [edge(column, film.cellWidth), edge(row, film.cellHeight)];
    const owned = sectors && !(value & UNOWNED);
    pen.fillStyle = owned ? colours[value & RANK] : "#b0b0b0";
    pen.globalAlpha = subscribed && value & SUBSCRIBED ? 0.45 : 0.2;
    pen.fillRect(x, y, edge(column + 1, film.cellWidth) - x, edge(row + 1, film.cellHeight) - y);
  });
  pen.globalAlpha = 1;
}

function drawWalls(pen, { wall, zoom }) {
  pen.beginPath();
  for (let i = 0; i < wall.length; i += 4) {
    pen.moveTo(wall[i] * zoom, wall[i + 1] * zoom);
    pen.lineTo(wall[i + 2] * zoom, wall[i + 3] * zoom);
  }
  pen.strokeStyle = "#555555";
  pen.stroke();
}

function drawAgents(pen, film, { firstDot, dots }) {
  const [agents, migrations] = [layer("agents"), layer("migrations")];
  const radius = film.snapshots.some((snapshot) => snapshot.dots > 200) ? 3.5 : 7;
  pen.strokeStyle = "black";
  pen.lineWidth = 1.5;
  for (let i = firstDot; i < firstDot + dots; i++) {
    pen.beginPath();
    pen.arc(film.x[i] * film.zoom, film.y[i] * film.zoom, radius, 0, 2 * Math.PI);
    pen.fillStyle = colours[film.agent[i]];
    if (agents) pen.fill();
    if (migrations && film.migrated[i]) pen.stroke();
  }
}

// Bars up to twice the mean load, or to the highest if that is more, and a line at the mean.
function drawLoads(canvas, loads) {
  const pen = canvas.getContext("2d");
  const [pitch, top] = [canvas.width / loads.length, Math.max(200, ...loads)];
  const heightOf = (percent) => (percent / top) * canvas.height;
  canvas.hidden = !layer("loads");
  pen.clearRect(0, 0, canvas.width, canvas.height);
  loads.forEach((load, rank) => {
    pen.fillStyle = colours[rank];
    pen.fillRect((rank + 0.05) * pitch, canvas.height, 0.9 * pitch, -heightOf(load));
  });
  pen.fillStyle = "black";
  pen.fillRect(0, canvas.height - heightOf(100), canvas.width, 2);
}

function drawSide({ film, map, loads, status }) {
  const index = Math.min(slider.valueAsNumber, film.snapshots.length - 1);
  const { frame, seconds, migrations, agents, firstDot, dots } = film.snapshots[index];
  const pen = map.getContext("2d");
  pen.setTransform(1, 0, 0, -1, 0, map.height);
  pen.clearRect(0, 0, map.width, map.height);
  pen.lineWidth = 2;
  drawSectors(pen, film, index);
  drawWalls(pen, film);
  drawAgents(pen, film, { firstDot, dots });

  const shares = film.load.subarray(index * film.ranks, (index + 1) * film.ranks);
  drawLoads(loads, shares);
  status.textContent = [
    `${count(agents)} agents` + (dots < agents ? ` (${count(dots)} shown)` : ""),
    `${count(migrations)} migrations so far`,
    `busiest rank at ${count(Math.max(...shares))}% of the mean load`,
    ...(film.block > 1 ? [`one sector in ${count(film.block ** 2)} shown`] : []),
  ].join(", ");
  slider.ariaValueText = seconds === null ? `frame ${count(frame)}` : `${count(seconds)} s`;
  byId("clock").textContent = slider.ariaValueText;
}

function draw() {
  sides.filter((side) => side.film).forEach(drawSide);
}

function advance() {
  slider.value = (slider.valueAsNumber + 1) % (Number(slider.max) + 1);
  draw();
}

byId("play").addEventListener("click", () => {
  timer = timer ? clearInterval(timer) : setInterval(advance, SNAPSHOT_MS);
  byId("play").textContent = timer ? "Pause" : "Play";
});
for (const input of document.querySelectorAll("#player input")) input.addEventListener("input", draw);
byId("case").addEventListener("change", loadContest);
byId("case").replaceChildren(...cases.map(({ title }) => new Option(title)));
loadContest();
