// The whole length of the picture in one strip: each node's cycles as a bar, or else its place,
// with findings, the bottleneck and matches marked.

const rail = byId("rail");
const RAIL_MARK_WIDTH = 14;

function paintRail() {
  const canvas = rail.querySelector("canvas");
  const { clientWidth: width, clientHeight: height } = rail;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(rail);
  const room = width - RAIL_MARK_WIDTH - 4;

  function paint(item, colour, left, length, thinnest) {
    const thickness = clamp((item.area.height / extent.height) * height, thinnest, 8);
    const middle = (middleOf(item.area).y / extent.height) * height;
    pen.fillStyle = colour.startsWith("--") ? style.getPropertyValue(colour) : colour;
    pen.fillRect(left, clamp(middle - thickness / 2, 0, height - thickness), length, thickness);
  }

  for (const node of nodes) {
    if (bottleneck?.cycles && node.cycles)
      paint(node, "#a9b3c1", 0, Math.max((node.cycles / bottleneck.cycles) * room, 1), 1.5);
    else if (!bottleneck?.cycles)
      paint(node, "#a9b3c1", (node.area.x / extent.width) * room,
        Math.max((node.area.width / extent.width) * room, 1), 1);
  }
  if (bottleneck) paint(bottleneck, "--bottleneck", 0, room, 4);
  for (const severity of ["note", "warning", "error"])
    for (const item of nodes.filter((node) => node.severity === severity))
      paint(item, `--${severity}`, width - RAIL_MARK_WIDTH, RAIL_MARK_WIDTH, 4);
  for (const node of matches) paint(node, "--match", 0, RAIL_MARK_WIDTH, 3);
}

function placeRailWindow() {
  const { style } = byId("rail-window");
  style.top = `${(view.scrollTop / view.scrollHeight) * 100}%`;
  style.height = `${(view.clientHeight / view.scrollHeight) * 100}%`;
}

// It is there only for a picture that is too long to be read at once.
function updateRail() {
  rail.hidden = scaleToFit({ ...extent, width: 1 }) >= READABLE_SCALE;
  paintRail();
  placeRailWindow();
}

function followPointer(event) {
  const { top, height } = rail.getBoundingClientRect();
  const y = ((event.clientY - top) / height) * extent.height;
  const nearest = nearestTo({ ...pointAt(middleOfView()), y }, nodes, 0.01);
  bring({ x: middleOf(nearest.area).x, y });
}

rail.addEventListener("pointerdown", (event) => {
  rail.setPointerCapture(event.pointerId);
  followPointer(event);
});
rail.addEventListener("pointermove", (event) => {
  if (rail.hasPointerCapture(event.pointerId)) followPointer(event);
});
view.addEventListener("scroll", placeRailWindow);
view.addEventListener("zoom", placeRailWindow);
addEventListener("resize", updateRail);
