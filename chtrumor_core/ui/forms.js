// A double-click would send a form twice, and so store a note or a case twice.
window.submitFormsOnce ??= (event) => {
  if (event.detail > 1 && event.target.closest?.("[data-testid=stFormSubmitButton]")) event.stopPropagation();
};
document.addEventListener("click", window.submitFormsOnce, true);
