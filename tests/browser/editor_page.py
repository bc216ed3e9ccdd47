from playwright.sync_api import expect


def expect_painted(page, look, *texts):
    """Wait until just these texts have a look of `highlight.css`."""
    page.wait_for_function(
        """([look, texts]) => JSON.stringify(texts) === JSON.stringify([...CSS.highlights.get(look) ?? []].map(
            range => range.startContainer.data.slice(range.startOffset, range.endOffset)))""",
        arg=[look, texts],
    )


class EditorPage:
    def __init__(self, page, name, team="demo"):
        self.page = page
        self.url = f"/t/{team}/templates/{name}/"
        self.source = page.get_by_label("Template", exact=True)
        self.preview = page.get_by_role("region", name="Preview")
        self.problems = page.get_by_role("region", name="Problems")
        self.toast = page.locator("#toasts")
        self.dialog = page.get_by_role("dialog")
        self.open()

    def open(self):
        self.page.goto(self.url)

    def type(self, text):
        self.source.press_sequentially(text)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def paste(self, text):
        """Replace everything through the clipboard, which is quick for any length."""
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.source.focus()
        self.press("ControlOrMeta+a", "ControlOrMeta+v")

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def chip(self, label):
        return self.page.locator("#choice summary").filter(has=self.page.get_by_text(label, exact=True))

    def value_of(self, name):
        """An input's field above the preview."""
        return self.page.locator("#values").get_by_role("textbox", name=name, exact=True)

    def input_row(self, place):
        return self.page.locator("#input-rows > li").nth(place)

    def save(self, expected="Saved version"):
        self.page.evaluate("document.getElementById('toasts').replaceChildren()")
        self.click("Save version")
        expect(self.toast).to_contain_text(expected)

    def expect_exactly(self, locator, text):
        """Playwright's own matchers would fold whitespace in a string."""
        self.page.wait_for_function("([node, text]) => node.textContent === text", arg=[locator.element_handle(), text])

    def expect_preview(self, text):
        self.expect_exactly(self.preview, text)

    def expect_draft_kept(self):
        expect(self.page.locator("#draft-status")).to_have_text("Draft kept")

    @property
    def mirrored(self):
        return "\n".join(self.page.evaluate("[...mirror.children].map(line => line.textContent)"))

    @property
    def selected(self):
        return self.source.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)")

    @property
    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")
