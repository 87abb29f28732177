// Keeps what is typed into text areas and forms, and puts it back after Next, Back or a reload.
window.drafts ??= (() => {
  const FIELDS = "[data-testid=stTextArea] textarea, [data-testid=stForm] input[type=text]:not([role=combobox])";
  const SENDS = "[data-testid=stFormSubmitButton] button, .st-key-import-pasted button";
  const known = new WeakMap(); // each field's key in the storage, and the value that it was drawn with

  function adopt(field) {
    const address = new URLSearchParams(location.search);
    const widget = field.closest("[class*=st-key-]")?.className.match(/st-key-\S+/);
    const place = [location.pathname, ...["post", "claim", "story", "case"].map((name) => address.get(name))];
    const key = `draft ${JSON.stringify([place, widget?.[0], field.ariaLabel])}`;
    known.set(field, { key, drawnWith: field.value });
    const draft = JSON.parse(sessionStorage.getItem(key));
    // If the field has another value by now, the draft has been saved or overtaken.
    if (draft?.drawnWith !== field.value || field.disabled) return sessionStorage.removeItem(key);
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, draft.text);
    field.dispatchEvent(new Event("input", { bubbles: true }));
    setTimeout(() => field.dispatchEvent(new FocusEvent("focusout", { bubbles: true })));
  }

  function forgetSent(control) {
    const around = control.closest("[data-testid=stForm]") ?? document;
    for (const field of around.querySelectorAll("textarea, input")) sessionStorage.removeItem(known.get(field)?.key);
  }

  function adoptNew() {
    for (const field of document.querySelectorAll(FIELDS)) if (!known.has(field)) adopt(field);
  }

  document.addEventListener("input", ({ target }) => {
    if (!known.has(target)) return;
    const { key, drawnWith } = known.get(target);
    if (!target.value || target.value === drawnWith) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify({ drawnWith, text: target.value }));
  });
  document.addEventListener("click", ({ target }) => target.closest?.(SENDS) && forgetSent(target), true);
  document.addEventListener(
    "keydown",
    ({ target, key, ctrlKey, metaKey }) => {
      const submits = key === "Enter" && (target.tagName === "INPUT" || ctrlKey || metaKey);
      if (submits && target.closest("[data-testid=stForm]")) forgetSent(target);
    },
    true,
  );
  const observer = new MutationObserver(adoptNew);
  observer.observe(document.body, { childList: true, subtree: true });
  adoptNew();
  return observer;
})();
