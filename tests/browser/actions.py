"""What a user does on the pages."""


def posts_file_field(page):
    """By its key, since the field of a hidden tab may be drawn first."""
    return page.locator("[class*=st-key-upload-] input[type=file]")


def upload(page, *paths):
    posts_file_field(page).set_input_files(paths)
    page.locator("[class*=st-key-import-]:not(.st-key-import-pasted) button").click()


def card(page, text, kind="card"):
    return page.locator(f"[class*=st-key-{kind}-]").filter(has_text=text)


def reply(page, text):
    return page.locator("article.reply").filter(has_text=text)


def choose(within, label):
    within.locator("button").get_by_text(label, exact=True).click()


def open_menu(page, label):
    page.get_by_test_id("stPopoverButton").filter(has_text=label).click()
    page.get_by_test_id("stPopoverBody").wait_for()


def settle(page):
    """Waits until the page has stopped moving, as a person would before aiming at something."""
    page.locator("[data-test-script-state=notRunning]").wait_for()
    page.wait_for_function("document.getAnimations().every((one) => one.playState !== 'running')")


def open_page(page, title):
    """One of those under the top bar's menus."""
    menu = "Labelling" if title in ("Annotate", "Review") else "Research"
    page.get_by_test_id("stTopNavSection").filter(has_text=menu, visible=True).click()
    page.get_by_test_id("stTopNavDropdownLink").filter(has=page.get_by_text(title, exact=True)).click()
