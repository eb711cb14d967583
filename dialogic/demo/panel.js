// The file panel. The server words and fills it, and this sends it what the visitor does.
// Gradio runs it once, and gives it these names:
/* global element, props, trigger, watch */

const picker = element.querySelector("[type=file]");
const host = element.querySelector(".host");
let sent = 0;
let pressing = false;
let drawn = "";

// Gradio's own redrawing patches nodes in place, which leaves the old ticks on new columns.
function draw() {
  if (pressing || props.value === drawn) return; // a click on a replaced node is lost
  const fresh = document.createElement("template");
  fresh.innerHTML = props.value;
  const answers = Number(fresh.content.firstElementChild.dataset.answers);
  if (answers > 0 && answers < sent) return; // it would undo a later tick
  const controls = () => [...host.querySelectorAll("[name], button")];
  const focused = controls().indexOf(document.activeElement);
  const scrolled = host.querySelector("fieldset")?.scrollTop ?? 0;
  drawn = props.value;
  host.replaceChildren(fresh.content);
  host.querySelector("fieldset")?.scrollTo(0, scrolled);
  controls()[focused]?.focus({ preventScroll: true });
}

function sendForm(event) {
  const form = {};
  for (const control of host.querySelectorAll("[name]")) {
    form[control.name] ??= [];
    if (control.tagName === "SELECT" || control.checked) form[control.name].push(control.value);
  }
  trigger(event, { number: ++sent, form });
}

function base64(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.split(";base64,")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

async function sendFile(file) {
  if (!file) return;
  const panel = host.firstElementChild;
  const number = ++sent;
  panel.classList.add("busy");
  panel.querySelector("button").disabled = true;
  const data = file.size > Number(panel.dataset.limit) ? "" : await base64(file);
  picker.value = ""; // so that the same file can be chosen again
  if (number === sent) trigger("upload", { number, file: { name: file.name, size: file.size, data } });
}

picker.addEventListener("change", () => sendFile(picker.files[0]));
host.addEventListener("change", () => sendForm("select"));
host.addEventListener("click", ({ target }) => {
  if (target.tagName === "BUTTON") sendForm("submit");
});
host.addEventListener("pointerdown", ({ target }) => {
  pressing = target.tagName !== "SELECT"; // whose open list takes the pointer's release
});
for (const release of ["pointerup", "pointercancel"]) {
  window.addEventListener(release, () =>
    setTimeout(() => {
      pressing = false;
      draw();
    }),
  );
}
host.addEventListener("dragover", (event) => event.preventDefault());
host.addEventListener("drop", (event) => {
  event.preventDefault();
  sendFile(event.dataTransfer.files[0]);
});
watch("value", draw);
draw();
