// The flame graph: zooming, the way to the source, and the keyboard.
const graph = document.querySelector(".flame");
const frames = all("button", graph).map((box) => ({ box, from: +box.dataset.from, to: +box.dataset.to, depth: +box.dataset.depth }));
const [zoomOut, frameName] = ["zoom-out", "frame-name"].map((id) => document.getElementById(id));
const whole = { from: 0, to: 1, depth: -1 };
const frameOf = (box) => frames.find((frame) => frame.box === box);
const overlap = (a, b) => Math.min(a.to, b.to) - Math.max(a.from, b.from) > 1e-9;
const parentOf = (frame) => frames.find((other) => other.depth === frame.depth - 1 && overlap(other, frame));
let view = whole;
let current = frames[0]; // the latest that was chosen or pointed at

function zoom(to) {
  const rowHeight = 24;
  const percent = (x) => (100 * (Math.min(Math.max(x, to.from), to.to) - to.from)) / (to.to - to.from);
  view = to;
  zoomOut.disabled = view === whole;
  graph.style.height = rowHeight * (1 + Math.max(...frames.filter((frame) => overlap(frame, view)).map((frame) => frame.depth))) + "px";
  for (const frame of frames) {
    const { box, from, to: end, depth } = frame;
    const width = percent(end) - percent(from);
    box.hidden = !overlap(frame, view);
    box.classList.toggle("caller", depth < view.depth);
    Object.assign(box.style, { left: percent(from) + "%", width: width + "%", top: rowHeight * depth + "px" });
    // A figure that is cut short would be a wrong one, so a narrow box has only its name.
    const characters = (width * graph.clientWidth) / 100 / 7;
    box.textContent = characters > box.title.length ? box.title : characters > 4 ? box.dataset.name : "";
    box.setAttribute("aria-label", box.title);
  }
}

// A frame outside the user's code leads to the nearest caller that is within it, on the same side of a pair.
function sourceOf(frame, side) {
  const id = frame?.box.dataset.sources.split(",")[side];
  return id === "" ? sourceOf(parentOf(frame), side) : id === "-" ? undefined : id;
}

function mention(frame) {
  current = frame;
  frameName.textContent = frame.box.title;
}

function select(frame) {
  for (const other of frames) other.box.tabIndex = other === frame ? 0 : -1;
  frame.box.focus();
  mention(frame);
  all(".to-source").forEach((link, side) => {
    link.hidden = !sourceOf(frame, side);
    link.href = "#" + sourceOf(frame, side);
  });
}

graph.addEventListener("click", (event) => {
  const frame = frameOf(event.target);
  if (!frame) return;
  zoom(frame);
  select(frame);
});
// Boxes also pass under a mouse that lies still, when the keys zoom or scroll.
graph.addEventListener("pointermove", (event) => (event.movementX || event.movementY) && frameOf(event.target) && mention(frameOf(event.target)));
graph.addEventListener("focusin", (event) => mention(frameOf(event.target)));
zoomOut.addEventListener("click", () => zoom(whole));

graph.addEventListener("keydown", (event) => {
  const frame = frameOf(event.target);
  const row = (depth) => frames.filter((other) => other.depth === depth && !other.box.hidden);
  const widest = (some) => some.sort((a, b) => b.to - b.from - (a.to - a.from))[0];
  const beside = (step) => row(frame.depth)[row(frame.depth).indexOf(frame) + step];
  const move = {
    ArrowLeft: () => beside(-1),
    ArrowRight: () => beside(1),
    ArrowUp: () => parentOf(frame),
    ArrowDown: () => widest(row(frame.depth + 1).filter((other) => overlap(other, frame))),
    Escape: () => zoom(whole),
  }[event.key];
  if (!move || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const next = move();
  if (next) select(next);
});

// S leads to the side that spends more in the frame, wherever the focus is.
document.addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() !== "s" || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
  const id = sourceOf(current, current.box.dataset.side);
  if (!id) return;
  location.hash = id;
  followAddress(); // the address may not have changed
});

addEventListener("resize", () => zoom(view));
zoom(whole);
frames[0].box.tabIndex = 0;
