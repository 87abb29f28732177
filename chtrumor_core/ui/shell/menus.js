// Streamlit puts an open menu at the end of the page, hundreds of tab stops from its button.
// Here Tab goes from the button into the menu, and past either end of the menu closes it.
window.tabThroughMenus ??= (event) => {
  if (event.key !== "Tab") return;
  const shown = (selector, within = document) => [...within.querySelectorAll(selector)].filter((one) => one.getClientRects().length);
  const [button] = shown("[data-testid=stPopoverButton][aria-expanded=true]");
  const [menu] = shown("[data-testid=stPopoverBody]");
  if (!button || !menu) return;
  const stops = shown("a[href], button, input, textarea, summary, [tabindex]", menu).filter((one) => !one.disabled && one.tabIndex !== -1);
  const enters = event.target === button && !event.shiftKey && stops.length;
  if (!enters && event.target !== stops.at(event.shiftKey ? 0 : -1)) return;
  event.preventDefault();
  event.stopPropagation();
  if (enters) return stops[0].focus();
  button.focus();
  // Not at once: a field that has just been left must first send what was typed.
  setTimeout(() => button.ariaExpanded === "true" && button.click(), 150);
};
document.addEventListener("keydown", window.tabThroughMenus, true);

// On a phone the list of pages covers the screen, and Streamlit would leave it open after a choice.
window.closePageList ??= (event) => {
  if (event.target.closest?.("[data-testid=stSidebarNavLink]")) {
    setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click());
  }
};
document.addEventListener("click", window.closePageList);
