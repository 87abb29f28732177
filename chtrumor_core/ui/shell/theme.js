// Menus and dialogs lie outside the element that Streamlit tells the theme. Our colours need it there too.
window.followsTheme ??= new MutationObserver(() => {
  document.body.style.colorScheme = getComputedStyle(document.querySelector(".stApp")).colorScheme;
});
window.followsTheme.observe(document.querySelector(".stApp"), { attributes: true });
window.followsTheme.observe(document.body, { childList: true });
