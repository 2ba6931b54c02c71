// Suggestions as you type, buttons that reorder a list, and a sign that a form is being saved.
// Every form works without this. Names only ever become text.

const make = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

export function addressOf(id) {
  const colon = id.indexOf(":");
  return `/${id.slice(0, colon)}/${encodeURIComponent(id.slice(colon + 1))}`;
}

export async function entitiesStarting(start, type) {
  const query = new URLSearchParams({ start, limit: 8, ...(type && { type }) });
  try {
    const answer = await fetch(`/api/entities?${query}`);
    return answer.ok ? (await answer.json()).items : [];
  } catch {
    return [];
  }
}

// `data-suggest` holds the type to offer. With `data-open`, a choice opens its page.
function suggest(input, number) {
  const list = make("span", { id: `suggestions-${number}`, role: "listbox", hidden: true });
  const frame = make("span", { className: "suggesting" });
  const hadFocus = input.autofocus || document.activeElement === input;
  let found = [], active = -1;

  input.replaceWith(frame);
  frame.append(input, list);
  // Inside a label, the suggestions would otherwise become part of the field's name.
  input.ariaLabel ??= input.closest("label").textContent;
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  show([]);
  if (hadFocus) input.focus();

  function show(entities) {
    found = entities;
    list.replaceChildren(...found.map(option));
    list.hidden = !found.length;
    input.ariaExpanded = !list.hidden;
    activate(-1);
  }

  function option(entity, at) {
    const row = make("span", { id: `${list.id}-${at}`, role: "option", textContent: entity.name });
    row.dataset.type = entity.type;
    row.addEventListener("mousedown", (event) => event.preventDefault());
    row.addEventListener("click", () => choose(entity));
    return row;
  }

  function activate(at) {
    active = at;
    [...list.children].forEach((row, index) => (row.ariaSelected = index === at));
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
  }

  function choose(entity) {
    const hasNamesake = found.some((other) => other !== entity && other.name === entity.name);
    const opens = "open" in input.dataset;
    input.value = hasNamesake && !opens && entity.type !== "topic" ? entity.id : entity.name;
    show([]);
    if (opens && entity.type === "topic") input.form.requestSubmit();
    else if (opens) location.assign(addressOf(entity.id));
  }

  input.addEventListener("input", async () => {
    const typed = input.value;
    const entities = typed.trim() ? await entitiesStarting(typed, input.dataset.suggest) : [];
    if (typed === input.value && document.activeElement === input) show(entities);
  });
  input.addEventListener("blur", () => show([]));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (list.hidden) return;
    if (step) activate(((active + 1 + step + found.length + 1) % (found.length + 1)) - 1);
    else if (event.key === "Enter" && active >= 0) choose(found[active]);
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });
}

// Buttons take the place of the numbers, which they keep up to date.
function reorder(list) {
  const place = (row) => row.querySelector("[name^=place-]");
  for (const row of list.children) {
    const button = (textContent, way, move) => {
      const ariaLabel = `Move ${row.dataset.name} ${way}`;
      const made = make("button", { type: "button", textContent, ariaLabel });
      made.addEventListener("click", () => {
        move();
        [...list.children].forEach((each, at) => (place(each).value = at + 1));
      });
      return made;
    };
    place(row).hidden = true;
    // The neighbour moves, not the row, so that the button keeps the focus.
    row.prepend(
      button("↑", "up", () => row.after(row.previousElementSibling ?? "")),
      button("↓", "down", () => row.before(row.nextElementSibling ?? "")),
    );
  }
}

// While one form is saved, no other can be sent. No button moves, so no click lands on another.
function showSaving(event) {
  if (event.target.method !== "post") return;
  if (document.body.ariaBusy) return event.preventDefault();
  document.body.ariaBusy = "true";
  event.submitter?.classList.add("saving");
}

function endSaving() {
  document.body.ariaBusy = null;
  document.querySelector(".saving")?.classList.remove("saving");
}

// The second click of a double click may land on the next page.
function ignoreRepeatedClick(event) {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.type === "submit" && button.form?.method === "post") {
    event.preventDefault();
  }
}

document.querySelectorAll("[data-suggest]").forEach(suggest);
document.querySelectorAll(".ordering").forEach(reorder);
document.addEventListener("submit", showSaving);
document.addEventListener("click", ignoreRepeatedClick);
addEventListener("pageshow", endSaving);
