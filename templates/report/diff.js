const CONTEXT_LINES = 2;
const ROWS_AT_ONCE = 2000;
const LINES_TO_LOOK_AHEAD = 30;

// The position of the candidate that shares the most words with a line.
function likest(line, candidates) {
  const words = new Set(line.match(/\w+/g));
  const scores = candidates.map((candidate) => (candidate.match(/\w+/g) ?? []).filter((word) => words.has(word)).length);
  return scores.indexOf(Math.max(...scores));
}

// Pairs of a source line and an output line; a number is 0 where that side has no line.
function alignedLines(source, edits) {
  const pairs = [];
  let done = 0;
  let written = 0;
  for (const [start, stop, lines] of [...edits, [source.length, source.length, []]]) {
    for (; done < start; done++) {
      pairs.push({ from: done + 1, old: source[done], to: ++written, fresh: source[done] });
    }
    let used = 0;
    const change = (from) => {
      const to = used < lines.length ? ++written : 0;
      pairs.push({ from, old: source[from - 1] ?? "", to, fresh: lines[used++] ?? "", isChanged: true });
    };
    for (; done < stop; done++) {
      const spare = Math.min(Math.max(lines.length - used - (stop - done), 0), LINES_TO_LOOK_AHEAD);
      for (let added = likest(source[done], lines.slice(used, used + spare + 1)); added > 0; added--) change(0);
      change(done + 1);
    }
    while (used < lines.length) change(0);
  }
  return pairs;
}

// The text, with a mark on each word that the other side lacks.
function markedWords(text, other) {
  const words = new Set(other.split(/(\w+)/));
  const isNew = (piece, position) => other && position % 2 && !words.has(piece);
  return fragment(text.split(/(\w+)/).map((piece, at) => (isNew(piece, at) ? element("mark", {}, piece) : piece)));
}

function sideCells(number, text, other, tone) {
  return [
    element("td", { className: "line-number" }, number ? String(number) : ""),
    element("td", { className: number ? tone : "" }, tone ? markedWords(text, other) : text),
  ];
}

function findingRow([, code, severity, message]) {
  const cell = element("td", { colSpan: 4 }, badge(severity, `${severity} ${code}`), " ", message);
  return element("tr", { className: `finding ${severity}` }, cell);
}

function* pairRows(pairs, findings) {
  for (const { from, old, to, fresh, isChanged } of pairs) {
    const left = sideCells(from, old, fresh, isChanged ? "removed" : "");
    yield element("tr", {}, ...left, ...sideCells(to, fresh, old, isChanged ? "added" : ""));
    yield* (findings.get(from) ?? []).map(findingRow);
  }
}

function foldRow(label, unfolded) {
  const unfold = () => row.replaceWith(fragment(unfolded()));
  const row = element("tr", { className: "fold" }, element("td", { colSpan: 4 }, link(label, unfold)));
  return row;
}

function* foldedRows(pairs, findings) {
  const matters = (pair) => pair.isChanged || findings.has(pair.from);
  const isShown = (at) => pairs.slice(Math.max(at - CONTEXT_LINES, 0), at + CONTEXT_LINES + 1).some(matters);
  for (let start = 0, shown = 0; start < pairs.length; ) {
    if (shown++ === ROWS_AT_ONCE) {
      yield foldRow("Show more", () => foldedRows(pairs.slice(start), findings));
      return;
    }
    let stop = start;
    while (stop < pairs.length && !isShown(stop)) stop++;
    const run = pairs.slice(start, Math.max(stop, start + 1));
    if (run.length > 1) yield foldRow(counted(run.length, "unchanged line"), () => pairRows(run, findings));
    else yield* pairRows(run, findings);
    start += run.length;
  }
}

function diffView(file, target) {
  const { source, targets } = JSON.parse(byId(`file-${file.number}`).textContent);
  const { path, edits, kernels } = targets[target];
  const findings = new Map();
  for (const finding of file.targets[target].findings) {
    const line = finding[0] <= source.length ? finding[0] : -1;
    if (!findings.has(line)) findings.set(line, []);
    findings.get(line).push(finding);
  }
  const heading = (name) => [element("th", { className: "line-number" }), element("th", {}, name)];
  const table = element(
    "table",
    { className: "diff" },
    element("tr", {}, ...heading(file.path), ...heading(path)),
    fragment(foldedRows(alignedLines(source, edits), findings)),
    fragment((findings.get(-1) ?? []).map(findingRow)),
  );
  const made = kernels && element("details", {}, element("summary", {}, kernels[0]), element("pre", {}, kernels[1]));
  return element("div", {}, table, made);
}
