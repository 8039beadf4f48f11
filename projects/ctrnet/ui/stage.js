// A click on a region toggles it, and a drag anywhere is a stroke of the brush.
// Gradio supplies `element` and `trigger`.
const DRAG = 5; // screen pixels
let press = null;

function send(svg, change) {
  trigger("edit", { view: svg.dataset.view, index: null, points: null, width: 0, ...change });
}

function inPicture(svg, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY)
    .matrixTransform(svg.getScreenCTM().inverse());
  return [x, y];
}

element.addEventListener("pointerdown", (event) => {
  const svg = event.target.closest("svg");
  if (!svg || event.button !== 0) return;
  const width = document.getElementById("brush").value / svg.getScreenCTM().a;
  const line = document.createElementNS(svg.namespaceURI, "polyline");
  line.setAttribute("stroke-width", width);
  press = { start: event, points: [inPicture(svg, event)], width, line, dragged: false };
});

window.addEventListener("pointermove", (event) => {
  if (!press) return;
  const { start, points, line } = press;
  const svg = element.querySelector("svg"); // an earlier edit may have redrawn it
  points.push(inPicture(svg, event));
  press.dragged ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > DRAG;
  if (press.dragged) {
    line.setAttribute("points", points.join(" "));
    svg.append(line);
  }
});

window.addEventListener("pointerup", () => {
  if (!press) return;
  const { start, points, width, dragged } = press;
  const svg = element.querySelector("svg");
  press = null;
  if (dragged) send(svg, { points, width });
  else if (start.target.dataset.index) send(svg, { index: Number(start.target.dataset.index) });
});

window.addEventListener("pointercancel", () => {
  press?.line.remove();
  press = null;
});

element.addEventListener("keydown", (event) => {
  if (event.target.dataset.index && [" ", "Enter"].includes(event.key)) {
    event.preventDefault();
    send(event.target.closest("svg"), { index: Number(event.target.dataset.index) });
  }
});

// Files may be dropped anywhere. The browser would otherwise leave the page to show them.
window.addEventListener("dragover", (event) => event.preventDefault());
window.addEventListener("drop", (event) => {
  event.preventDefault();
  const input = document.querySelector("#upload input[type=file]");
  if (!input || event.target.closest("#upload") || !event.dataTransfer.files.length) return;
  input.files = event.dataTransfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "zoom") element.style.setProperty("--zoom", target.value);
});
