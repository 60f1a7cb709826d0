const FIRST_CAUSES = 5;
const FILES_AT_ONCE = 100;
const { files, causes } = JSON.parse(byId("index").textContent);
const cards = [...document.querySelectorAll(".target")];
const state = { target: null, cause: null, limit: FILES_AT_ONCE, opened: new Set() };
files.forEach((file, number) => (file.number = number));

function causeItem(cause) {
  const showItsFiles = () => {
    filterBy(cause);
    byId("file-list").scrollIntoView();
  };
  const reach = `${counted(cause.count, "place")} in ${counted(cause.files.length, "file")}`;
  const title = element("strong", {}, cause.title);
  const heading = element("div", { className: "heading" }, badge(cause.severity, cause.code), title, link(reach, showItsFiles));
  const gain = cause.unblocks ? ` It is the only blocker in ${counted(cause.unblocks, "file")}.` : "";
  const advice = element("div", { className: "quiet" }, cause.advice, gain);
  return element("li", {}, heading, element("code", {}, cause.subjects.join(", ")), advice);
}

function showCauses(limit) {
  const all = causes[state.target];
  const items = all.length ? all.slice(0, limit).map(causeItem) : [element("li", { className: "quiet" }, "Nothing.")];
  byId("causes").replaceChildren(fragment(items));
  Object.assign(byId("more-causes"), { hidden: all.length <= limit, textContent: `Show all ${all.length} causes` });
}

function statusCell({ status, errors, warnings }) {
  const label = { blocked: counted(errors, "error"), review: counted(warnings, "warning"), ready: "ready" }[status];
  return element("td", {}, badge(status, label));
}

function diffRow(file) {
  const cell = element("td", { colSpan: 2 + cards.length }, diffView(file, state.target));
  return element("tr", { className: "opened" }, cell);
}

function fileRows(file) {
  const toggle = () => {
    if (state.opened.delete(file)) row.nextSibling.remove();
    else state.opened.add(file), row.after(diffRow(file));
    name.ariaExpanded = state.opened.has(file);
  };
  const name = Object.assign(link(file.path, toggle), { ariaExpanded: state.opened.has(file) });
  const row = element(
    "tr",
    { className: "file" },
    element("td", {}, name),
    element("td", { className: "number" }, file.lines.toLocaleString("en")),
    ...cards.map((card) => statusCell(file.targets[card.dataset.target])),
  );
  return state.opened.has(file) ? [row, diffRow(file)] : [row];
}

function matchingFiles() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const status = byId("status").value;
  const ofCause = state.cause && new Set(state.cause.files);
  const here = (file) => file.targets[state.target];
  const matches = (file) => {
    const text = (here(file).text ??= [file.path, ...here(file).findings.map((f) => `${f[1]} ${f[3]}`)].join(" ").toLowerCase());
    const passes = (!status || here(file).status === status) && (!ofCause || ofCause.has(file.path));
    return passes && words.every((word) => text.includes(word));
  };
  return files.filter(matches).sort((a, b) => here(b).errors - here(a).errors || here(b).warnings - here(a).warnings);
}

function showFiles(limit) {
  const matching = matchingFiles();
  state.limit = limit;
  byId("files").replaceChildren(fragment(matching.slice(0, limit).flatMap(fileRows)));
  byId("shown").textContent = `${matching.length.toLocaleString("en")} of ${counted(files.length, "file")}`;
  Object.assign(byId("more-files"), { hidden: matching.length <= limit, textContent: "Show more" });
}

function filterBy(cause) {
  state.cause = cause;
  Object.assign(byId("cause-filter"), { hidden: !cause, textContent: cause ? `${cause.code} ${cause.title} ✕` : "" });
  showFiles(FILES_AT_ONCE);
}

function chooseTarget(chosen) {
  for (const card of cards) card.ariaPressed = card === chosen;
  state.target = chosen.dataset.target;
  document.querySelector(".target-name").textContent = chosen.querySelector(".name").textContent;
  showCauses(FIRST_CAUSES);
  filterBy(null);
}

for (const card of cards) card.onclick = () => chooseTarget(card);
byId("search").oninput = byId("status").onchange = () => showFiles(FILES_AT_ONCE);
byId("more-files").onclick = () => showFiles(state.limit * 2);
byId("more-causes").onclick = () => showCauses(Infinity);
byId("cause-filter").onclick = () => filterBy(null);
chooseTarget(cards.find((card) => card.ariaPressed === "true"));
