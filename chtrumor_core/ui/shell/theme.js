// Menus and dialogs lie outside the element that Streamlit tells the theme. Our colours need it there too.
window.followsTheme ??= (() => {
  const app = document.querySelector(".stApp");
  const follow = () => (document.body.style.colorScheme = getComputedStyle(app).colorScheme);
  const observer = new MutationObserver(follow);
  observer.observe(app, { attributes: true });
  follow();
  return observer;
})();
