// Help with typing: the IPA keys, tabs in tables, and constraints from the library.

export function changed(box) {
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function insert(box, text) {
  box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
  changed(box);
}

// A group of buttons is one stop for Tab, and the arrows move among them.
function rove(group) {
  const buttons = [...group.querySelectorAll("button")];
  group.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!move || !buttons.includes(event.target)) return;
    event.preventDefault();
    const next = buttons.at((buttons.indexOf(event.target) + move) % buttons.length);
    for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
    next.focus();
  });
}

// A constraint joins the grammar in that grammar's own way: ranked lowest, weighted, or listed.
export function offerLibrary(library, box) {
  library.querySelectorAll("dl").forEach(rove);
  library.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    const text = box.value.trimEnd();
    const between = /(>>|≫)[^\n]*$/.test(text) ? " >> " : text && "\n";
    box.value = text + between + target.value + (/\s[\d.]+$/.test(text) ? "  1" : "");
    changed(box);
    if (!target.value.endsWith("[F]")) return;
    const place = box.value.lastIndexOf("[F]") + 1;
    box.focus();
    box.setSelectionRange(place, place + 1);
  });
}

// The symbols go where the user last typed.
export function offerKeypad(keypad) {
  let box = document.querySelector("textarea");
  rove(keypad);
  keypad.hidden = !box;
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches("textarea, [type=text]")) box = target;
  });
  keypad.addEventListener("click", ({ target, detail: clicks }) => {
    if (!target.matches("button")) return;
    insert(box, target.value);
    if (clicks) box.focus();
  });
}

// Tab begins the next cell once the user has typed in the table, and until Escape. So it still
// passes through the form, and never traps the focus.
export function takeTabs(box) {
  let isTyping = false;
  box.addEventListener("input", () => (isTyping = true));
  box.addEventListener("blur", () => (isTyping = false));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape") isTyping = false;
    if (event.key !== "Tab" || event.shiftKey || !isTyping) return;
    event.preventDefault();
    insert(box, "\t");
  });
}
