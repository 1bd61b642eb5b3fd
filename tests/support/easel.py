"""The studio's map panel, as a designer's hand and eye reach it."""

from support.studio import Window

_ON_SCREEN = """([labels, share]) => {
  const { sheet } = studio.painter;
  const spaces = labels.map((label) => sheet.spaces.byKey.get(label));
  const mean = (axis) => spaces.reduce((sum, space) => sum + space[axis], 0) / spaces.length;
  const part = (axis) => mean(axis) + (spaces[0][axis] - mean(axis)) * share;
  const [{ x, y }, stage] = [sheet.inStage({ x: part("x"), y: part("y") }), sheet.stage.getBoundingClientRect()];
  return [x + stage.left, y + stage.top];
}"""


class Easel(Window):
    def point(self, spot):
        """ "C3" is the middle of a space, "C3/D3" is just inside C3 at that side, and "C3/D3/C4" is a corner."""
        labels = spot.split("/")
        return self.page.evaluate(_ON_SCREEN, [labels, 0.1 if len(labels) == 2 else 0])

    def click(self, spot, button="left"):
        self.page.mouse.click(*self.point(spot), button=button)

    def drag(self, spots, button="left", release=True):
        first, *rest = map(self.point, spots.split())
        self.page.mouse.move(*first)
        self.page.mouse.down(button=button)
        for point in rest:
            self.page.mouse.move(*point, steps=2)
        if release:
            self.page.mouse.up(button=button)

    def keys(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def choose(self, *names):
        for name in names:
            self.page.locator("#panel-map").get_by_role("button", name=name, exact=True).click()

    def answer(self, **fields):
        """Fill in the open dialog, and confirm it."""
        for name, value in fields.items():
            field = self.page.locator(f'dialog[open] [name="{name}"]')
            if field.first.get_attribute("type") == "radio":
                self.page.check(f'dialog[open] [name="{name}"][value="{value}"]')
            else:
                field.fill(str(value))
        self.page.click("dialog[open] button.primary")

    def written(self):
        """The text, once every stroke is in it and on the map."""
        self.wait_for("!studio.painter.writer.isBusy && !document.querySelector('.paint-wet > *')")
        return self.text()

    def settled(self):
        """Until the counters are drawn too."""
        self.page.wait_for_selector('#panel-map[aria-busy="false"]')

    def line_at_the_cursor(self):
        return self.page.evaluate(
            "(({ doc, selection }) => doc.lineAt(selection.main.head).text)(studio.workspace.view.state)"
        )
