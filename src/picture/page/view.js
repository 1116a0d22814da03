// Zoom and pan. The picture scrolls natively, and zooming only changes its size.

const view = byId("view");
const extent = { width: svg.viewBox.baseVal.width, height: svg.viewBox.baseVal.height };
const LARGEST_SCALE = 4;
const NATURAL_SCALE = 1.3;
const READABLE_SCALE = 0.75;
let scale = 1;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const scaleToFit = ({ width, height }) =>
  Math.min((view.offsetWidth - 16) / width, (view.offsetHeight - 16) / height);

function middleOfView() {
  const { left, top } = view.getBoundingClientRect();
  return { x: left + view.clientWidth / 2, y: top + view.clientHeight / 2 };
}

function pointAt(onScreen) {
  const { left, top } = svg.getBoundingClientRect();
  return { x: (onScreen.x - left) / scale, y: (onScreen.y - top) / scale };
}

function bring(point, onScreen = middleOfView()) {
  const there = pointAt(onScreen);
  view.scrollBy((point.x - there.x) * scale, (point.y - there.y) * scale);
}

// What is under onScreen stays there.
function zoomTo(wanted, onScreen = middleOfView()) {
  const point = pointAt(onScreen);
  scale = clamp(wanted, Math.min(scaleToFit(extent), 0.25), LARGEST_SCALE);
  svg.style.width = `${extent.width * scale}px`;
  svg.style.height = `${extent.height * scale}px`;
  bring(point, onScreen);
  view.dispatchEvent(new Event("zoom"));
}

// The whole of a long chain would be a hair, so that is fitted by its width.
function fit() {
  const whole = scaleToFit(extent);
  const across = Math.min(scaleToFit({ ...extent, height: 1 }), NATURAL_SCALE);
  zoomTo(whole < across / 5 ? across : Math.min(whole, NATURAL_SCALE));
}

function areaAround(shown) {
  const [left, top, right, bottom] = shown.reduce(
    ([l, t, r, b], { area: { x, y, width, height } }) =>
      [Math.min(l, x), Math.min(t, y), Math.max(r, x + width), Math.max(b, y + height)],
    [Infinity, Infinity, -Infinity, -Infinity],
  );
  return { x: left, y: top, width: right - left, height: bottom - top };
}

function isInView({ x, y, width, height }) {
  const middle = pointAt(middleOfView());
  const [across, down] = [view.clientWidth / scale / 2, view.clientHeight / scale / 2];
  return (
    x >= middle.x - across && x + width <= middle.x + across &&
    y >= middle.y - down && y + height <= middle.y + down
  );
}

// The label of an edge that is longer than the view; else all of the item.
function heartOf(item) {
  const label = item.shape?.querySelector("text");
  return scaleToFit(item.area) >= scale || !label ? item.area : areaOf(label);
}

// Shows them all if they can be read together, and otherwise the last.
function reveal(shown) {
  if (!shown.length) return;
  if (scale < READABLE_SCALE) zoomTo(1);
  const all = areaAround(shown);
  const area = scaleToFit(all) >= scale ? all : heartOf(shown.at(-1));
  if (!isInView(area)) bring(middleOf(area));
}

view.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomTo(scale * Math.exp(-clamp(event.deltaY, -25, 25) / 120), event);
}, { passive: false });

// A press that moves is a drag, and the click that ends it selects nothing.
let hasDragged = false;
view.addEventListener("mousedown", (press) => {
  hasDragged = false;
  const isBeyondPicture = press.offsetX >= view.clientWidth || press.offsetY >= view.clientHeight;
  if (press.button !== 0 || (press.target === view && isBeyondPicture)) return; // on a scrollbar
  const held = pointAt(press);
  const drag = (move) => {
    hasDragged ||= Math.hypot(move.x - press.x, move.y - press.y) > 4;
    view.classList.toggle("dragged", hasDragged);
    if (hasDragged) bring(held, move);
  };
  addEventListener("mousemove", drag);
  addEventListener("mouseup", () => {
    removeEventListener("mousemove", drag);
    view.classList.remove("dragged");
  }, { once: true });
});
