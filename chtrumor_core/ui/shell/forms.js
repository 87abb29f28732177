// A double click acts once. Only controls that step through a list may be clicked in quick succession.
window.actOnce ??= (event) => {
  const control = event.composedPath()[0].closest?.("button, a, summary, [data-testid=stCheckbox] label, .pick");
  const steps = "[data-testid=stPagination] *, [data-testid^=stNumberInputStep], [aria-keyshortcuts=j], [aria-keyshortcuts=k]";
  if (event.detail < 2 || !control || control.matches(steps)) return;
  event.stopImmediatePropagation();
  event.preventDefault();
  // Streamlit's controls would make up the click that they miss, unless their press is cancelled.
  if (event.type === "mousedown") control.dispatchEvent(new PointerEvent("pointercancel", { bubbles: true }));
};
for (const type of ["click", "mousedown"]) window.addEventListener(type, window.actOnce, true);
