// The case's own HTML, in a shadow root: st.html would strip its chart, and its styles would reach the page.
export default function ({ parentElement, data }) {
  const stage = parentElement.querySelector(".projected");
  if (stage.shown !== data.html) {
    // Only then, or a rerun would fold the conversation again.
    stage.innerHTML = stage.shown = data.html;
    for (const link of stage.querySelectorAll("a")) link.target = "_blank";
    const leave = Object.assign(document.createElement("button"), { className: "leave", textContent: "Leave full screen" });
    stage.appendChild(leave).onclick = () => document.exitFullscreen();
  }
  // This runs again on every update, and a second listener's request would be refused.
  stage.present ??= (event) => {
    if (!event.target.closest(".st-key-full-screen button")) return;
    stage.requestFullscreen?.();
    stage.focus({ preventScroll: true }); // so that the keys and a clicker scroll the case
  };
  document.addEventListener("click", stage.present);
  return () => document.removeEventListener("click", stage.present);
}
