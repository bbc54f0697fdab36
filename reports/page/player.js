// Plays two films side by side. plots/film.h describes their tracks and flags.
const RANK = 0x0fff, UNOWNED = 0x2000, NO_GROUND = 0x4000, SUBSCRIBED = 0x8000;
const SNAPSHOT_MS = 100, MAP_PIXELS = 1100, AXES = ["x", "y", "z"];

const byId = (id) => document.getElementById(id);
const layer = (name) => byId(`show-${name}`).checked;
const count = (number) => number.toLocaleString("en");
const slider = byId("snapshot");
const sides = [0, 1].map(createSide);
let data = null, timer = null;

function createSide() {
  const element = document.querySelector("#player template").content.children[0].cloneNode(true);
  document.querySelector("#player .sides").append(element);
  const [choice, about, map, loads, status] = element.children;
  const side = { element, choice, about, map, loads, status, wanted: null, film: null };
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
  const { before, x, y, z, agent, cell, snapshots } = film;
  const tracks = [x, y, z, agent].filter((track) => track.length);
  film.migrated = new Uint8Array(agent.length);
  for (let i = 1; i < before.length; i++) before[i] += before[i - 1];
  const cells = cell.length / snapshots.length;
  for (let i = cells; i < cell.length; i++) cell[i] += cell[i - cells];
  snapshots.forEach(({ firstDot, dots }, index) => {
    for (let i = firstDot; index && i < firstDot + dots; i++) {
      if (!before[i]) continue;
      film.migrated[i] = agent[i] !== 0;
      for (const track of tracks) track[i] += track[snapshots[index - 1].firstDot + before[i] - 1];
    }
  });
}

// A Path2D for each sector of a graph.
function traceShapes({ path, point, zoom }) {
  const shapes = [];
  for (let p = 0, next = 0; p < path.length; p += 2) {
    const shape = (shapes[path[p]] ??= new Path2D());
    for (let i = 0; i < path[p + 1]; i++, next += 2) {
      shape[i ? "lineTo" : "moveTo"](point[next] * zoom, point[next + 1] * zoom);
    }
  }
  return shapes;
}

async function loadSide(side) {
  const { blobs, cases } = data;
  const packed = (side.wanted = cases[byId("case").selectedIndex].films[side.choice.selectedIndex]);
  const film = { ...packed, zoom: MAP_PIXELS / Math.max(packed.width, packed.height) };
  for (const [track, blob] of Object.entries(packed.tracks)) film[track] = await unpack(blobs[blob]);
  if (packed !== side.wanted) return;
  integrate(film);
  side.film = { ...film, shapes: traceShapes(film) };
  side.about.textContent = film.about;
  side.map.width = Math.ceil(film.width * film.zoom);
  side.map.height = Math.ceil(film.height * film.zoom);
  draw();
}

function loadCase() {
  const { films, contrast, omitted } = data.cases[byId("case").selectedIndex];
  const crowds = films[0].snapshots.map(({ agents }) => agents);
  slider.max = crowds.length - 1;
  // An empty world is a poor first picture.
  slider.value = crowds.findIndex((agents) => 2 * agents >= Math.max(...crowds));
  byId("omitted").textContent = omitted ?? "";
  return Promise.all(sides.map((side, index) => {
    side.film = side.wanted = null;
    side.choice.replaceChildren(...films.map((film) => new Option(film.label)));
    side.choice.selectedIndex = index && contrast;
    side.element.hidden = index >= films.length;
    return side.element.hidden || loadSide(side);
  }));
}

// What a track holds for one snapshot, where each has as much.
function slice(film, track, index) {
  const length = film[track].length / film.snapshots.length;
  return film[track].subarray(index * length, (index + 1) * length);
}

function drawSectors(pen, film, index) {
  const [sectors, subscribed] = [layer("sectors"), layer("subscribed")];
  const { columns, rows, size, zoom, shapes, areas } = film;
  const [edgeX, edgeY] = [columns, rows].map((cells, axis) => (cell) => Math.round((cell / cells) * size[axis] * zoom));
  const [pale, dark] = shapes.length && !areas ? [0.3, 0.7] : [0.2, 0.45];
  pen.lineWidth = areas ? 1.5 : 3;
  slice(film, "cell", index).forEach((value, cell) => {
    if (value & NO_GROUND) return;
    pen.fillStyle = pen.strokeStyle = sectors && !(value & UNOWNED) ? data.colours[value & RANK] : "#b0b0b0";
    pen.globalAlpha = subscribed && value & SUBSCRIBED ? dark : pale;
    if (columns) {
      const [column, row] = [cell % columns, Math.floor(cell / columns)];
      pen.fillRect(edgeX(column), edgeY(row), edgeX(column + 1) - edgeX(column), edgeY(row + 1) - edgeY(row));
    } else if (shapes[cell]) {
      if (areas) pen.fill(shapes[cell], "evenodd");
      pen.stroke(shapes[cell]);
    }
  });
  pen.globalAlpha = 1;
}

function drawBoxes(pen, film, index, { across, up }) {
  const ends = slice(film, "box", index);
  pen.lineWidth = 2;
  for (let rank = 0; layer("sectors") && 6 * rank < ends.length; rank++) {
    const [x0, x1, y0, y1] = [2 * across, 2 * across + 1, 2 * up, 2 * up + 1].map((i) => ends[6 * rank + i] * film.zoom);
    pen.fillStyle = pen.strokeStyle = data.colours[rank];
    pen.globalAlpha = 0.2;
    if (film.views.length === 1) pen.fillRect(x0, y0, x1 - x0, y1 - y0);
    pen.globalAlpha = 0.7;
    pen.strokeRect(x0, y0, x1 - x0, y1 - y0);
  }
  pen.globalAlpha = 1;
}

function drawWalls(pen, { wall, zoom }) {
  pen.beginPath();
  for (let i = 0; i < wall.length; i += 4) {
    pen.moveTo(wall[i] * zoom, wall[i + 1] * zoom);
    pen.lineTo(wall[i + 2] * zoom, wall[i + 3] * zoom);
  }
  pen.lineWidth = 2;
  pen.strokeStyle = "#555555";
  pen.stroke();
}

function drawAgents(pen, film, { firstDot, dots }, view) {
  const [agents, migrations] = [layer("agents"), layer("migrations")];
  const [across, up, depth] = [view.across, view.up, view.depth].map((axis) => film[AXES[axis]]);
  const radius = film.snapshots.some((snapshot) => snapshot.dots > 200) ? 4 : 7;
  const order = Array.from({ length: dots }, (_, i) => firstDot + i);
  // The nearest come last. The front is at the low end of y.
  if (depth.length) order.sort((a, b) => (depth[a] - depth[b]) * (view.depth === 1 ? -1 : 1));
  pen.strokeStyle = "black";
  pen.lineWidth = 1.5;
  for (const i of order) {
    pen.beginPath();
    pen.arc(across[i] * film.zoom, up[i] * film.zoom, radius, 0, 2 * Math.PI);
    pen.fillStyle = data.colours[film.agent[i]];
    if (agents) pen.fill();
    if (migrations && film.migrated[i]) pen.stroke();
  }
}

function drawView(pen, film, index, view) {
  const [left, bottom] = [view.left * film.zoom, pen.canvas.height - view.bottom * film.zoom];
  const [width, height] = [view.across, view.up].map((axis) => film.size[axis] * film.zoom);
  pen.setTransform(1, 0, 0, -1, left, bottom);
  pen.fillStyle = "#f0f0f0";
  if (film.views.length > 1) pen.fillRect(0, 0, width, height);
  drawSectors(pen, film, index);
  drawBoxes(pen, film, index, view);
  if (view.depth === 2) drawWalls(pen, film);
  drawAgents(pen, film, film.snapshots[index], view);
  pen.resetTransform();
  pen.fillStyle = "black";
  pen.font = "28px sans-serif";
  if (film.views.length > 1) pen.fillText(`${AXES[view.across]}-${AXES[view.up]}`, left + 6, bottom - height + 28);
}

// Bars up to `top` percent of the mean load, and a line at the mean.
function drawLoads(canvas, loads, top) {
  const pen = canvas.getContext("2d"), pitch = canvas.width / loads.length;
  const heightOf = (percent) => (percent / top) * canvas.height;
  canvas.hidden = !layer("loads");
  pen.clearRect(0, 0, canvas.width, canvas.height);
  loads.forEach((load, rank) => {
    pen.fillStyle = data.colours[rank];
    pen.fillRect((rank + 0.05) * pitch, canvas.height, 0.9 * pitch, -heightOf(load));
  });
  pen.fillStyle = "black";
  pen.fillRect(0, canvas.height - heightOf(100), canvas.width, 2);
}

const indexIn = (film) => Math.min(slider.valueAsNumber, film.snapshots.length - 1);
const loadsOf = (film) => slice(film, "load", indexIn(film));

function drawSide({ film, map, loads, status }, topLoad) {
  const { frame, seconds, migrations, agents, dots } = film.snapshots[indexIn(film)];
  const pen = map.getContext("2d");
  pen.clearRect(0, 0, map.width, map.height);
  for (const view of film.views) drawView(pen, film, indexIn(film), view);
  drawLoads(loads, loadsOf(film), topLoad);
  status.textContent = [
    `${count(agents)} agents` + (dots < agents ? ` (${count(dots)} shown)` : ""),
    `${count(migrations)} migrations so far`,
    `busiest rank at ${count(Math.max(...loadsOf(film)))}% of the mean load`,
    ...(film.sampling > 1 ? [`one sector in ${count(film.sampling)} shown`] : []),
  ].join(", ");
  slider.ariaValueText = seconds === null ? `frame ${count(frame)}` : `${count(seconds)} s`;
  byId("clock").textContent = slider.ariaValueText;
}

function draw() {
  const loaded = sides.filter((side) => side.film);
  const topLoad = Math.max(200, ...loaded.map((side) => Math.max(...loadsOf(side.film))));
  for (const side of loaded) drawSide(side, topLoad);
  const has = (test) => loaded.some(({ film }) => test(film));
  for (const part of document.querySelectorAll("#player .with-sectors")) part.hidden = !has((film) => film.cell.length);
  byId("in-space").hidden = !has((film) => film.z.length);
}

function seek(index) {
  slider.value = index;
  draw();
}

function togglePlay() {
  const advance = () => seek((slider.valueAsNumber + 1) % (Number(slider.max) + 1));
  timer = timer ? clearInterval(timer) : setInterval(advance, SNAPSHOT_MS);
  byId("play").textContent = timer ? "Pause" : "Play";
}

// The keys work anywhere in the player, except on a control that has its own use for them.
function onKey(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (step) seek(slider.valueAsNumber + step);
  else if (event.key === " " && !event.target.matches("button, select, [type=checkbox]")) togglePlay();
  else return;
  event.preventDefault();
}

function take(films) {
  data = films;
  byId("case").replaceChildren(...data.cases.map(({ title }) => new Option(title)));
  byId("case").selectedIndex = Math.max(0, data.cases.findIndex(({ first }) => first));
  byId("case").hidden = data.cases.length < 2;
  return loadCase();
}

// For films that arrive while a run goes on: shows their last snapshot, and resolves once it is drawn.
export function show(films) {
  const loading = take(films);
  slider.value = slider.max;
  return loading;
}

byId("play").addEventListener("click", togglePlay);
byId("case").addEventListener("change", loadCase);
byId("player").addEventListener("keydown", onKey);
for (const input of document.querySelectorAll("#player input")) input.addEventListener("input", draw);
// Going back to the page may restore the layers after the films were drawn, or clear the canvases.
addEventListener("pageshow", () => setTimeout(draw));
if (byId("films")) take(JSON.parse(byId("films").textContent));
