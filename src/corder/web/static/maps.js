// Zooming, moving and searching the maps. Without this they are still pictures full of links.

import { addressOf, entitiesStarting } from "./forms.js";
import { recalled, remember } from "./place.js";

const DEEPEST = 16;
const MOST_TAB_STOPS = 40;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
const svgElement = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

class View {
  constructor(svg) {
    const { width, height } = svg.viewBox.baseVal;
    Object.assign(this, { svg, width, height, scale: 1, x: width / 2, y: height / 2 });
  }

  // The drawing's units in one pixel.
  get unit() {
    return 1 / this.svg.getScreenCTM().a;
  }

  get place() {
    return [this.scale, this.x, this.y];
  }

  show(scale, x = this.x, y = this.y) {
    this.scale = clamp(scale, 1, DEEPEST);
    const width = this.width / this.scale, height = this.height / this.scale;
    this.x = clamp(x, width / 2, this.width - width / 2);
    this.y = clamp(y, height / 2, this.height - height / 2);
    this.svg.setAttribute("viewBox", [this.x - width / 2, this.y - height / 2, width, height]);
    this.svg.classList.toggle("zoomed", this.scale > 1);
    this.svg.style.setProperty("--unit", this.unit);
    this.svg.dispatchEvent(new Event("view"));
  }

  // What is under the pointer stays there.
  zoomAt(factor, { clientX, clientY }) {
    const at = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const by = clamp(this.scale * factor, 1, DEEPEST) / this.scale;
    this.show(this.scale * by, at.x + (this.x - at.x) / by, at.y + (this.y - at.y) / by);
  }

  move(right, down) {
    this.show(this.scale, this.x + right * this.unit, this.y + down * this.unit);
  }

  holds({ x, y }) {
    const within = (offset, size) => Math.abs(offset) < size / this.scale / 2;
    return within(x - this.x, this.width) && within(y - this.y, this.height);
  }
}

function steer(figure, view) {
  const { svg } = view;
  let last = null, travelled = 0;
  svg.tabIndex = 0;
  figure.querySelectorAll("[hidden]").forEach((part) => (part.hidden = false));
  for (const button of figure.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => view.show(view.scale * button.dataset.zoom));
  }
  // The plain wheel is left to scroll the page. A touchpad's pinch arrives with Ctrl.
  svg.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    view.zoomAt(2 ** (-clamp(event.deltaY, -30, 30) / 60), event);
  }, { passive: false });
  figure.addEventListener("keydown", (event) => {
    const factor = { "+": 1.6, "=": 1.6, "-": 0.625, 0: 0 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (factor !== undefined) view.show(view.scale * factor);
    else if (ARROWS[event.key] && view.scale > 1) view.move(...ARROWS[event.key].map((n) => 60 * n));
    else return;
    event.preventDefault();
  });
  svg.addEventListener("pointerdown", (event) => ([last, travelled] = [event, 0]));
  svg.addEventListener("pointermove", (event) => {
    if (!last || !event.buttons || event.pointerId !== last.pointerId || view.scale === 1) return;
    const right = last.clientX - event.clientX, down = last.clientY - event.clientY;
    [last, travelled] = [event, travelled + Math.hypot(right, down)];
    view.move(right, down);
  });
  // The end of a drag is not a click on whatever lies there.
  svg.addEventListener("click", (event) => event.detail && travelled > 5 && event.preventDefault());
  svg.addEventListener("dragstart", (event) => event.preventDefault());
}

function lightTies(svg) {
  const light = (event) => {
    const dot = event.target.closest?.(":is(.dots, .names) a")?.getAttribute("href");
    for (const line of svg.querySelectorAll("[data-ends]")) {
      line.classList.toggle("lit", line.dataset.ends.split(" ").includes(dot));
    }
  };
  for (const kind of ["pointerover", "focusin"]) svg.parentNode.addEventListener(kind, light);
}

function shapes(svg, group) {
  return [...svg.querySelectorAll(`.${group} a`)].map((link) => {
    const { cx, cy, r } = link.firstElementChild, name = link.textContent.trim();
    const [x, y, radius] = [cx, cy, r].map((length) => length.baseVal.value);
    return { link, name, key: fold(name), x, y, radius, found: false };
  });
}

// Lines lie close together, so a click near several opens the nearest.
function pickNearestTie(svg) {
  const ties = [...svg.querySelectorAll("[data-ends]")];
  const distance = (tie, { x, y }) => {
    const path = tie.firstElementChild, length = path.getTotalLength();
    const points = Array.from({ length: 101 }, (_, step) => path.getPointAtLength((length * step) / 100));
    return Math.min(...points.map((point) => Math.hypot(point.x - x, point.y - y)));
  };
  svg.addEventListener("pointermove", ({ target, clientX, clientY }) => {
    const under = target.closest("[data-ends]");
    if (!under) return;
    const at = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    const [[, nearest]] = ties.map((tie) => [distance(tie, at), tie]).sort((a, b) => a[0] - b[0]);
    if (nearest !== under) nearest.parentNode.append(nearest);
  });
}

// Names for the dots that were found or else, once zoomed in, for as many as fit.
function nameDots(view, dots) {
  const layer = view.svg.appendChild(svgElement("g"));
  layer.classList.add("close");
  if (view.svg.querySelector(".names text")) return;
  view.svg.addEventListener("view", () => {
    const { unit } = view, placed = [];
    const isClose = unit < 0.45 && !view.svg.matches(".finding");
    const wanted = dots.filter((dot) => view.holds(dot) && (dot.found || isClose));
    wanted.sort((a, b) => b.found - a.found || b.radius - a.radius);
    for (const { link, name, x, y, radius } of wanted) {
      const label = { link, name, x, y: y + radius + 12 * unit, half: 3.4 * unit * name.length };
      const touches = (other) =>
        Math.abs(other.x - x) < other.half + label.half && Math.abs(other.y - label.y) < 15 * unit;
      if (!placed.some(touches)) placed.push(label);
    }
    layer.replaceChildren(...placed.map(({ link, name, x, y }) => {
      const text = Object.assign(svgElement("text"), { textContent: name });
      text.setAttribute("x", x);
      text.setAttribute("y", y);
      const copy = link.cloneNode();
      copy.tabIndex = -1;
      copy.append(text);
      return copy;
    }));
  });
}

// Enter opens the only match, and searches everything if there is none.
function find(form, view, all) {
  const output = form.querySelector("output");
  let found = [];
  const mark = (key, isMeant) => {
    for (const shape of all) {
      shape.found = Boolean(key) && isMeant(shape);
      shape.link.classList.toggle("found", shape.found);
    }
    found = all.filter((shape) => shape.found);
    view.svg.classList.toggle("finding", found.length > 0);
    const [only] = found.length === 1 ? found : [];
    if (only) output.textContent = `${only.name}. Enter opens the page.`;
    else if (found.length) output.textContent = `${found.length} on the map.`;
    else output.textContent = key && "Not on the map. Enter looks everywhere.";
    view.show(only ? Math.min(3, view.height / only.radius / 3) : 1, only?.x, only?.y);
  };
  // The server also knows aliases, initials and other spellings.
  form.addEventListener("input", async ({ target }) => {
    const typed = target.value, key = fold(typed);
    if (!key || all.some((shape) => shape.key.includes(key))) {
      return mark(key, (shape) => shape.key.includes(key));
    }
    found = [];
    const pages = (await entitiesStarting(typed, "person")).map(({ id }) => addressOf(id));
    if (typed === target.value) mark(key, ({ link }) => pages.includes(link.getAttribute("href")));
  });
  form.addEventListener("submit", (event) => {
    if (found.length !== 1) return;
    event.preventDefault();
    remember({ view: view.place });
    location.assign(found[0].link.getAttribute("href"));
  });
}

for (const figure of document.querySelectorAll(".map")) {
  const svg = figure.querySelector(".picture"), view = new View(svg), dots = shapes(svg, "dots");
  steer(figure, view);
  if (figure.matches(".around")) {
    lightTies(svg);
    pickNearestTie(svg);
  } else {
    nameDots(view, dots);
    find(document.querySelector("[data-find]"), view, [...dots, ...shapes(svg, "discs")]);
    if (dots.length > MOST_TAB_STOPS) dots.forEach((dot) => (dot.link.tabIndex = -1));
  }
  if (recalled("view")?.[0] > 1) view.show(...recalled("view"));
  document.addEventListener("click", () => remember({ view: view.place }));
}
