// What the scripts of all our components start with.

const mounted = new WeakMap();

// Streamlit calls a script for every redraw. This keeps one `Kind` for its place on the page.
function mount(Kind, { data, parentElement, setStateValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, new Kind(parentElement, data));
  const component = mounted.get(parentElement);
  component.update(data, setStateValue);
  return () => {
    component.remove();
    mounted.delete(parentElement);
  };
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
