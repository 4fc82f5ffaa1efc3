// Conveniences only: every form works without this script.
import { offerFeatureTable } from "./features.js";
import { offerKeypad, offerLibrary, takeTabs } from "./typing.js";

const form = document.getElementById("form");
const result = document.getElementById("result");

// What has been typed but not yet sent survives a reload. Once it is sent it belongs to the new
// job, so that Back shows the old job's form beside the old result.
function keepDraft() {
  const screen = form.getAttribute("action");
  const key = `${screen} ${form.dataset.job}`;
  const sent = sessionStorage.getItem("sent");
  if (sent && location.search.includes("sent")) sessionStorage.removeItem(sent);
  sessionStorage.removeItem("sent");
  const draft = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  const property = (control) => (control.type === "checkbox" ? "checked" : "value");
  const markStale = () => (document.getElementById("stale").hidden = !form.dataset.job);
  for (const [id, value] of Object.entries(draft)) {
    const control = document.getElementById(id);
    if (!control) continue;
    control[property(control)] = value;
    control.closest("details")?.setAttribute("open", "");
    markStale();
  }
  const keep = ({ target }) => {
    if (!target.id || target.type === "file") return;
    draft[target.id] = target[property(target)];
    markStale();
    sessionStorage.setItem(key, JSON.stringify(draft));
  };
  form.addEventListener("input", keep);
  form.addEventListener("change", keep);
  form.addEventListener("submit", () => sessionStorage.setItem("sent", key));
  form.querySelector(".examples").addEventListener("click", ({ target }) => {
    for (const other of target.matches("a") ? Object.keys(sessionStorage) : []) {
      if (other.startsWith(`${screen} `)) sessionStorage.removeItem(other);
    }
  });
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

// A file is sent as soon as it is chosen, so it is in the workspace whatever happens next.
function sendUpload(input) {
  const most = Number(form.dataset.mostBytes);
  if ([...input.files].reduce((size, file) => size + file.size, 0) > most) {
    input.value = "";
    const message = `An upload may have ${most.toLocaleString("en")} bytes; use the command for more.`;
    const refusal = Object.assign(document.createElement("p"), { className: "error", role: "alert" });
    input.closest(".field").append(Object.assign(refusal, { textContent: message }));
  } else if (input.files.length) {
    form.requestSubmit(input.closest(".field").querySelector(".preview"));
  }
}

function onChange({ target }) {
  if (target.type === "file") sendUpload(target);
  if (target.matches("#preview select")) document.getElementById("read-again").click();
  if (target.matches(".repeated:last-of-type") && target.value) {
    const further = Object.assign(target.cloneNode(true), { id: "", value: "" });
    further.options[0].textContent = "Add another…";
    target.after(further);
  }
}

// Enter presses the button that the field is for, or else the one that was pressed last.
function onEnter(event) {
  const { key, ctrlKey, metaKey, target } = event;
  if (key !== "Enter" || target.form !== form) return;
  if (!(ctrlKey || metaKey || target.matches("[type=text], [type=checkbox]"))) return;
  event.preventDefault();
  const last = document.getElementById("default");
  const actions = target.closest(".field")?.dataset.actions.split(" ").filter(Boolean) ?? [];
  const own = actions.includes(last.value) ? null : form.querySelector(`.buttons [value="${actions[0]}"]`);
  form.requestSubmit(target.closest("#preview")?.querySelector("#read-again") ?? own ?? last);
}

// A table that is wider than the window says so.
const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const cue = target.previousElementSibling?.closest(".cue");
    const isWide = target.scrollWidth > target.clientWidth + 1;
    if (!isWide) cue?.remove();
    if (isWide && !cue) target.insertAdjacentHTML("beforebegin", '<p class="cue hint">Scroll sideways for more columns →</p>');
  }
});

function showResult(takesFocus) {
  result.querySelectorAll(".scroll").forEach((table) => widths.observe(table));
  document.getElementById("take-features")?.removeAttribute("hidden");
  if (!takesFocus || form.querySelector(".error")) return;
  // In a narrow window the result is below the form, where it would go unseen.
  result.focus({ preventScroll: true });
  if (result.offsetTop > form.offsetTop + form.offsetHeight) result.scrollIntoView();
}

async function follow(panel) {
  const [step, bar] = [document.getElementById("step"), panel.querySelector("progress")];
  try {
    let job;
    while ((job = await (await fetch(panel.dataset.address)).json()).state === "running") {
      if (job.line !== step.textContent) step.textContent = job.line;
      if (job.share === null) bar.removeAttribute("value");
      else bar.value = job.share;
      document.getElementById("seconds").textContent = job.seconds;
      document.getElementById("stop")?.toggleAttribute("disabled", job.stopping || !job.keeps);
    }
    if (job.state === "failed") return location.reload(); // its message is in the form
    // The form is left alone, as the user may be typing in it.
    const address = panel.dataset.address.replace(/\/progress$/, "");
    const done = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    done.getElementById("stale").hidden = document.getElementById("stale").hidden;
    for (const id of ["result", "to-workspace"]) {
      document.getElementById(id).replaceChildren(...done.getElementById(id).childNodes);
    }
    showResult(false);
  } catch {
    step.textContent = "There is no answer. Start phonofsa serve again, and look under Workspace.";
  }
}

keepDraft();
offerKeypad(form.querySelector(".keypad"));
form.querySelectorAll("#features, #tableaux, #pairs, #ratings").forEach(takeTabs);
if (form.elements.features) offerFeatureTable(form.elements.features);
const library = document.getElementById("library");
if (library) offerLibrary(library, form.elements.grammar ?? form.elements.constraints);
document.addEventListener("change", onChange);
document.addEventListener("keydown", onEnter);
showResult(location.search.includes("sent"));
const panel = document.getElementById("progress");
if (panel) follow(panel);
