// The feature table as a grid to edit. The box's text stays the table that is sent.
import { changed } from "./typing.js";

const NEXT_VALUE = { "+": "-", "-": "0" };

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function rowsOf(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  const separator = ["\t", ",", ";"].find((sign) => lines[0]?.includes(sign));
  const rows = lines.map((line) => (separator ? line.split(separator) : line.trim().split(/\s+/)));
  if (rows[1]?.length === rows[0]?.length + 1) rows[0].unshift("segment");
  const width = Math.max(...rows.map((row) => row.length));
  return rows.length
    ? rows.map((row) => Array.from({ length: width }, (_, place) => row[place]?.trim() ?? ""))
    : [["segment", "syllabic"], ["a", "+"], ["t", "-"]];
}

function edit(box, text) {
  const rows = rowsOf(text);
  const table = element("table", { className: "results" });
  const button = (text, onclick, more) => element("button", { type: "button", onclick, ...more }, text);

  function save() {
    // A row or a column with no name is left out.
    const named = rows.filter(([name], row) => name || !row);
    const kept = named.map((row) => row.filter((_, place) => rows[0][place] || !place));
    box.value = kept.map((row) => row.join("\t")).join("\n");
    changed(box);
    for (const menu of box.parentElement.querySelectorAll(".kept")) changed(Object.assign(menu, { value: "" }));
  }

  function cell(cells, row, place) {
    if (!row && !place) return element("th", {});
    if (!row || !place) {
      const ariaLabel = row ? "A segment" : "A feature";
      const input = element("input", { type: "text", value: cells[place], ariaLabel, spellcheck: false });
      input.oninput = () => ((cells[place] = input.value.trim()), save());
      return element("th", {}, input);
    }
    const shown = () => cells[place].replace("-", "−");
    const turn = ({ target }) => {
      cells[place] = NEXT_VALUE[cells[place]] ?? "+";
      target.textContent = shown();
      save();
    };
    return element("td", {}, button(shown(), turn));
  }

  function draw() {
    const lines = rows.map((cells, row) => element("tr", {}, ...cells.map((_, place) => cell(cells, row, place))));
    table.replaceChildren(...lines);
  }

  function addSegment() {
    rows.push(rows[0].map((_, place) => (place ? "-" : "")));
    draw();
    table.querySelector("tr:last-child input").focus();
  }

  function addFeature() {
    rows.forEach((cells, row) => cells.push(row ? "-" : ""));
    draw();
    table.querySelector("th:last-child input").focus();
  }

  const dialog = element(
    "dialog",
    { onclose: () => dialog.remove(), ariaLabel: "Features" },
    element("h2", {}, "Features"),
    element("p", { className: "hint" }, "Click a value to turn it from + to − to 0. Empty a name to remove its row or column."),
    element("div", { className: "scroll" }, table),
    element(
      "div",
      { className: "buttons" },
      button("Done", () => (save(), dialog.close()), { id: "features-done" }),
      button("Add a segment", addSegment, { id: "add-segment", className: "quiet" }),
      button("Add a feature", addFeature, { id: "add-feature", className: "quiet" }),
    ),
  );
  draw();
  document.body.append(dialog);
  dialog.showModal();
}

export function offerFeatureTable(box) {
  document.getElementById("edit-features").hidden = false;
  document.addEventListener("click", ({ target }) => {
    if (!target.matches("#take-features, #edit-features")) return;
    // An empty box starts from the table that the result used.
    const used = document.getElementById("take-features");
    box.closest("details")?.setAttribute("open", "");
    edit(box, used && (target === used || !box.value.trim()) ? used.value : box.value);
  });
}
