// While the server is away, Streamlit shows a dialog that covers the page and takes the keys.
// Answers and decisions can wait in the tab, so the dialog is closed, and style.css shows a banner instead.
window.closesOfflineDialog ??= new MutationObserver(() => {
  if (document.querySelector("[data-test-connection-state=CONNECTED]")) return;
  const dialogs = [...document.querySelectorAll("[role=dialog]")];
  dialogs.find((one) => one.textContent.startsWith("Connection error"))?.querySelector("[aria-label=Close]")?.click();
});
window.closesOfflineDialog.observe(document.body, { childList: true, subtree: true });
