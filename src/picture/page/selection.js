// One selection, shown both in the picture and in the lists.

let selection = { items: [], findings: [] };

function select(next) {
  const shown = ({ items, findings }) =>
    [...items.map((item) => item.shape), ...[...items, ...findings].map((each) => each.entry)];
  for (const each of shown(selection)) each?.classList.remove("selected");
  selection = next;
  for (const each of shown(selection)) each?.classList.add("selected");
  inspect(next.inspected);

  const entry = next.findings[0]?.entry;
  if (entry) entry.closest("details").open = true;
  if (!byId("lists").matches(":hover")) entry?.scrollIntoView({ block: "nearest" });
}

const selectNothing = () => select({ items: [], findings: [] });
const selectItem = (item) => select({ items: [item], findings: item.findings, inspected: item });

function selectFinding(finding) {
  select({ items: finding.items, findings: [finding] });
  reveal(finding.items);
}

// A link in the inspector goes with what it showed, so the focus must be put somewhere.
function goTo(item, isFromInspector) {
  selectItem(item);
  reveal([item]);
  if (isFromInspector) byId("inspector").focus();
}

function stepThroughFindings(step) {
  if (!findings.length) return;
  const at = findings.indexOf(selection.findings[0]);
  const finding = findings.at((at < 0 ? Math.min(step, 0) : at + step) % findings.length);
  selectFinding(finding);
  finding.entry.focus();
}

// A step sideways counts for `sideways` of a step down.
function nearestTo(point, candidates, sideways = 1) {
  const distance = (node) => {
    const { x, y } = middleOf(node.area);
    return Math.hypot((x - point.x) * sideways, y - point.y);
  };
  const nearer = (best, node) => (distance(node) < distance(best) ? node : best);
  return candidates.reduce(nearer, candidates[0]);
}

// Up and down follow edges; left and right go to whatever lies that way.
function nodesTowards(direction, node) {
  const { x, width } = node.area;
  return {
    up: () => node.inputs.map((edge) => edge.from),
    down: () => node.outputs.map((edge) => edge.to),
    left: () => nodes.filter((other) => middleOf(other.area).x < x),
    right: () => nodes.filter((other) => middleOf(other.area).x > x + width),
  }[direction]().filter((other) => other !== node);
}

function walk(direction) {
  const item = selection.items[0];
  let next;
  if (!item) next = nearestTo(pointAt(middleOfView()), nodes);
  else if (item.from) next = direction === "up" ? item.from : item.to;
  else next = nearestTo(middleOf(item.area), nodesTowards(direction, item));
  if (next) goTo(next);
}

view.addEventListener("click", (event) => {
  const item = itemOfShape.get(event.target.closest(".node, .edge"));
  if (hasDragged) return;
  if (item) selectItem(item);
  else selectNothing();
});
