// Help with typing: the IPA keys, tabs in tables, and constraints from the library.

export function changed(box) {
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function insert(box, text) {
  box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
  changed(box);
}

// The symbols go where the user last typed. They are one stop for Tab, and arrows move among them.
export function offerKeypad(keypad) {
  let box = document.querySelector("textarea");
  const keys = [...keypad.querySelectorAll("button")];
  keypad.hidden = !box;
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches("textarea, [type=text]")) box = target;
  });
  keypad.addEventListener("click", ({ target, detail: clicks }) => {
    if (!target.matches("button")) return;
    insert(box, target.value);
    if (clicks) box.focus();
  });
  keypad.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!move || !keys.includes(event.target)) return;
    event.preventDefault();
    const next = keys.at((keys.indexOf(event.target) + move) % keys.length);
    for (const key of keys) key.tabIndex = key === next ? 0 : -1;
    next.focus();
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
