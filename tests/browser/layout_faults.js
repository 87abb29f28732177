() => {
  const faults = [], main = document.querySelector("[data-testid=stMain]");
  const area = document.querySelector("[data-testid=stPopoverBody]") ?? main;
  const shown = (selector) => [...area.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const scrolls = (one) => one !== area && (getComputedStyle(one).overflowX === "auto" || scrolls(one.parentElement));
  if (area.scrollWidth > area.clientWidth) faults.push("the page scrolls sideways");
  for (const one of shown(".post-text, .message")) {
    if (one.textContent.length > 40 && one.getBoundingClientRect().width < 200) faults.push(`narrow: ${one.textContent}`);
  }
  for (const one of shown("button, a, input:not([type=file]), textarea")) {
    if (one.getBoundingClientRect().right > innerWidth + 1 && !scrolls(one)) faults.push(`cut off: ${one.outerHTML}`);
  }
  for (const chart of shown(".js-plotly-plot")) {
    const [legend, plot] = [".legend", ".nsewdrag"].map((part) => chart.querySelector(part)?.getBoundingClientRect());
    if (legend && legend.bottom > plot.top + 2 && legend.top < plot.bottom - 2) faults.push("a legend covers its plot");
  }
  return faults.map((fault) => fault.slice(0, 120));
}
