// The heading, the lists and the inspector. Strings go in as text nodes, never as markup.

const SLOWEST_LISTED = 5;
const UNCHECKED_NODES_NAMED = 8;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className ?? "";
  made.append(...children);
  return made;
}

function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", action);
  return made;
}

const figure = (count) => count.toLocaleString("en");

function fillHeading() {
  const [verdict, tone] = [
    findings.some((finding) => finding.severity === "warning")
      ? ["Passed with warnings", "warning"]
      : ["Passed", "passed"],
    ["Failed", "error"],
    ["Not fully checked", "warning"],
  ][report.status];
  document.title = `${report.file}: ${verdict}`;
  Object.assign(byId("verdict"), { textContent: verdict, className: tone });
  for (const id of ["file", "summary", "throughput", "trouble"]) byId(id).textContent = report[id];
}

function findingEntry(finding) {
  const remarks = finding.notes.map(([place, text]) => (place ? `${place}: ${text}` : text));
  if (finding.help) remarks.push(`help: ${finding.help}`);
  finding.entry = button(
    `finding ${finding.severity}`,
    () => selectFinding(finding),
    element("small", "place", finding.place),
    element("b", null, `${finding.severity}: ${finding.rule}`),
    element("span", "message", finding.message),
    ...remarks.map((remark) => element("span", "remark", remark)),
  );
  return finding.entry;
}

function uncheckedEntry(entry) {
  const names = entry.nodes.slice(0, UNCHECKED_NODES_NAMED).map((id) => nodes[id].name);
  const more = entry.nodes.length - names.length;
  return button(
    "finding note",
    () => entry.nodes.length && goTo(nodes[entry.nodes[0]]),
    element("b", null, entry.check),
    element("span", "message", entry.reason),
    element("span", "remark", names.join(", "), more ? ` and ${figure(more)} more` : ""),
  );
}

function rowEntry(item, tone, name, figures) {
  const cells = [name, figures].map((text) => element("span", null, text));
  item.entry = button(`row ${tone ?? ""}`, () => goTo(item), ...cells);
  item.entry.title = name;
  return item.entry;
}

function fillList(id, entries) {
  for (const entry of entries) byId(id).append(element("li", null, entry));
  byId(id).parentElement.hidden = !entries.length;
}

function fillLists() {
  fillList("findings", findings.length ? findings.map(findingEntry) : [element("p", null, "None")]);
  fillList("unchecked", report.unchecked.map(uncheckedEntry));
  fillList("bypasses", edges.filter((edge) => edge.bypass).map((edge) => {
    const figures = `${figure(edge.bypass.has)} / ${figure(edge.bypass.needs)}`;
    return rowEntry(edge, edge.severity, `into ${edge.to.name}`, figures);
  }));
  const timed = nodes.filter((node) => node.cycles);
  timed.sort((a, b) => b.cycles - a.cycles || (b === bottleneck) - (a === bottleneck));
  fillList("slowest", timed.slice(0, SLOWEST_LISTED).map((node) =>
    rowEntry(node, node === bottleneck ? "bottleneck" : null, node.name, figure(node.cycles)),
  ));
}

// Each row is a term and its value. A neighbour leads to itself, and to the edge between them.
function neighbourRows(item) {
  const link = (target, text = target.name) => button(null, () => goTo(target, true), text);
  if (item.from) return [["from", link(item.from)], ["to", link(item.to)]];
  const row = (term, node, edge) =>
    [term, element("span", null, link(node), " by ", link(edge, "edge"))];
  return [
    ...item.inputs.map((edge) => row("from", edge.from, edge)),
    ...item.outputs.map((edge) => row("to", edge.to, edge)),
  ];
}

function inspect(item) {
  const inspector = byId("inspector");
  inspector.hidden = !item;
  if (!item) return;
  const table = element("dl");
  for (const [term, value] of [...neighbourRows(item), ...item.facts])
    table.append(element("dt", null, term), element("dd", null, value));
  inspector.replaceChildren(
    element("h2", null, item.name, " ", element("small", null, item.role ?? "")),
    table,
  );
  inspector.scrollTop = 0;
}
