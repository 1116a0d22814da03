// Keys, buttons, and the first view.

const ZOOM_STEP = 1.25;
const zoomIn = () => zoomTo(scale * ZOOM_STEP);
const zoomOut = () => zoomTo(scale / ZOOM_STEP);

const keys = {
  "+": zoomIn,
  "=": zoomIn,
  "-": zoomOut,
  0: fit,
  "/": () => searchBox.select(),
  n: () => stepThroughFindings(1),
  p: () => stepThroughFindings(-1),
  b: () => bottleneck && goTo(bottleneck),
  Escape: selectNothing,
  ArrowUp: () => walk("up"),
  ArrowDown: () => walk("down"),
  ArrowLeft: () => walk("left"),
  ArrowRight: () => walk("right"),
};

addEventListener("keydown", (event) => {
  const scrollsInspector = event.target.id === "inspector" && event.key.startsWith("Arrow");
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (event.target === searchBox || scrollsInspector || isModified || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
});
byId("zoom-in").addEventListener("click", zoomIn);
byId("zoom-out").addEventListener("click", zoomOut);
byId("zoom-fit").addEventListener("click", fit);

fillHeading();
fillLists();
updateRail();
fit();
if (scale < READABLE_SCALE) zoomTo(1);
if (nodes.length) bring({ x: middleOf(nodes[0].area).x, y: 0 });
const worst = findings.find((finding) => finding.severity === "error") ?? findings[0];
if (worst) selectFinding(worst);
view.focus({ focusVisible: false });
