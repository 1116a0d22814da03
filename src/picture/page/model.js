// The report's data, joined to the shapes that Graphviz drew for it. An item is a node or an edge.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const { nodes, edges, findings } = report;
const bottleneck = nodes[report.bottleneck];
const svg = document.querySelector("#view svg");
const itemOfShape = new Map();

// A wide stroke behind the outline: easier to hit than a line, and it shows the selection.
function addHalo(shape) {
  const outline = shape.querySelector("path, polygon");
  if (!outline) return;
  const halo = outline.cloneNode();
  halo.classList.add("halo");
  outline.before(halo);
}

function bind(item, id) {
  item.shape = byId(id);
  item.findings = item.findings.map((index) => findings[index]);
  for (const finding of item.findings) finding.items.push(item);
  item.severity = ["error", "warning", "note"].find((severity) =>
    item.findings.some((finding) => finding.severity === severity),
  );
  if (!item.shape) return; // Graphviz leaves out an edge that it cannot route
  item.shape.querySelector("title").textContent = [
    item.name,
    ...item.findings.map((finding) => `${finding.severity}: ${finding.message}`),
  ].join("\n");
  addHalo(item.shape);
  itemOfShape.set(item.shape, item);
}

// In the picture's own units, from its top left corner. Graphviz draws upwards from the bottom
// of each section.
function areaOf(shape) {
  const origin = origins.get(shape.closest(".graph"));
  const { x, y, width, height } = shape.getBBox();
  return { x: x + origin.e, y: y + origin.f, width, height };
}

const middleOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

for (const title of svg.querySelectorAll(".graph > title, .cluster > title")) title.remove();
for (const finding of findings) finding.items = [];
nodes.forEach((node, index) => {
  Object.assign(node, { inputs: [], outputs: [] });
  bind(node, `n${index}`);
});
edges.forEach((edge, index) => {
  Object.assign(edge, { from: nodes[edge.from], to: nodes[edge.to] });
  edge.name = `${edge.from.name} → ${edge.to.name}`;
  edge.from.outputs.push(edge);
  edge.to.inputs.push(edge);
  bind(edge, `e${index}`);
  const tag = byId(`t${index}`); // where an edge that is too long to draw starts
  if (tag) {
    tag.querySelector("title").textContent = edge.from.name;
    itemOfShape.set(tag, edge);
  }
});
const items = [...nodes, ...edges];
const origins = new Map(
  [...svg.querySelectorAll(".graph")].map((it) => [it, it.transform.baseVal.consolidate().matrix]),
);
for (const item of items) item.area = item.shape ? areaOf(item.shape) : item.to.area;
