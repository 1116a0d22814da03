// Finds nodes by name, operator or module.

const searchBox = byId("search");
let matches = [];
let matchAt = 0;

function showMatch(index) {
  matchAt = (index + matches.length) % matches.length;
  const count = matches.length ? `${matchAt + 1} of ${matches.length}` : "no match";
  byId("matches").textContent = searchBox.value.trim() ? count : "";
  if (matches.length) goTo(matches[matchAt]);
}

function search() {
  const query = searchBox.value.trim().toLowerCase();
  const isMatch = ({ name, role, module }) =>
    [name, role, module].some((text) => text?.toLowerCase().includes(query));
  for (const node of matches) node.shape.classList.remove("match");
  matches = query ? nodes.filter(isMatch) : [];
  for (const node of matches) node.shape.classList.add("match");
  paintRail();
  showMatch(Math.max(matches.findIndex((node) => node.name.toLowerCase() === query), 0));
}

searchBox.addEventListener("input", search);
searchBox.addEventListener("keydown", (event) => {
  if (event.key === "Enter") showMatch(matchAt + (event.shiftKey ? -1 : 1));
  if (event.key !== "Escape") return;
  searchBox.value = "";
  search();
  view.focus();
});
