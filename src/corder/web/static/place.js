// Back returns to the reader's place: what they had unfolded, and how far they had scrolled.

// Each entry of the history has a state of its own, which the maps share.
export const recalled = (key) => history.state?.[key];

export function remember(values) {
  history.replaceState({ ...history.state, ...values }, "");
}

const folds = [...document.querySelectorAll("details")];
recalled("unfolded")?.forEach((at) => folds[at] && (folds[at].open = true));
if (recalled("unfolded")?.length) scrollTo(0, recalled("scrolled"));
// Browsers ignore a change of state as a page is left, so it is saved at the click that leaves.
document.addEventListener("click", ({ target }) => {
  if (!target.closest("a")) return;
  remember({ unfolded: folds.flatMap((fold, at) => (fold.open ? [at] : [])), scrolled: scrollY });
});
