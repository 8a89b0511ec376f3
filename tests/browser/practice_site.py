"""A site with one page to practise on, in two languages, and a student who uses it."""

import json
import re

from playwright.sync_api import expect

from derivations.site.pages.words import words as page_words
from derivations.site.practice.publish import words
from tests.browser.hosting import MOUNT, build_site
from tests.browser.runtime_site import CONFIGURATION, small_project

KEY = f"derivations.practice:{MOUNT}"
PAGE = r"""# {Slopes|斜率}

!!! given
    {Take|取} $z \in \mathbb{R}$.

    $$g(z) := \frac{1}{1 + e^{-z}}$$

$$
\begin{aligned}
g'(z)
&= \frac{d}{dz} \frac{1}{1 + e^{-z}} && \text{{definition|定义}} \\
&= \frac{e^{-z}}{(1 + e^{-z})^2} && \text{{chain rule|链式法则}} \\
&= \frac{1}{1 + e^{-z}} \cdot \frac{e^{-z}}{1 + e^{-z}} && \text{{split the square|拆开平方}} \\
&= g(z) (1 - g(z)) && \text{{recognise the sigmoid|认出 sigmoid}}
\end{aligned}
\label{slope}
$$

!!! suppose

    !!! given
        {Take|取} $z > 0$.

    $$\sqrt{z^2} = z \label{root}$$

!!! exercise
    {What is the sigmoid at|求 sigmoid 的值：} $\log 4$

    ??? solution

        $$
        \begin{aligned}
        g(\log 4)
        &= \frac{1}{1 + \frac14} && \text{{definition|定义}} \\
        &= \frac45
        \end{aligned}
        \label{value}
        $$

        $$g'(0) = \frac14 \label{steepest}$$
"""


def build_practice_site(root):
    pages = {
        f"docs/slopes{suffix}.md": re.sub(r"\{([^{}|]+)\|([^{}|]+)\}", choice, PAGE)
        for suffix, choice in (("", r"\1"), (".zh", r"\2"))
    }
    configuration = CONFIGURATION.replace("chapters: book, ", "")
    project = small_project(root, {"mkdocs.yml": configuration, **pages})
    return build_site(root / "site", project=project.root)


class Student:
    def __init__(self, page, address, language):
        self.page, self.address, self.language = page, address, language
        self.words = words(language[:2] or "en")
        self.desk = page.locator(".dv-desk:not(.dv-finished)")
        self.area = self.desk.locator("textarea")
        self.editor = self.desk.locator("math-field")

    def arrive(self):
        self.page.goto(f"{self.address}{self.language}slopes/")

    def start_again(self):
        """With Practice on, and without loading the page again, which would stop Python."""
        self.page.evaluate("document.querySelector('.dv-key').open = true")
        self.page.once("dialog", lambda dialog: dialog.accept())
        clear = page_words(self.language[:2] or "en")["chapter"]["clear"]
        self.page.get_by_role("button", name=clear, exact=True).click()
        self.page.get_by_role("switch").set_checked(True)

    def open(self, holder, latex=True):
        self.page.locator(f"{holder} .dv-write").click()
        self.desk.locator(".dv-sign .katex").wait_for()
        if self.area.is_visible() != latex:
            self.press("mode")
        expect(self.area if latex else self.editor).to_be_focused()

    def press(self, action):
        self.desk.locator(f".dv-desk-form > p > [data-action={action}]").click()

    def answer(self, act):
        """The element that answers the check which `act` starts."""
        desk = self.page.locator(".dv-desk").nth(self.page.locator(".dv-desk").count() - 1)
        act()
        answer = desk.locator(".dv-answer")
        answer.wait_for()
        return answer

    def write(self, latex, outcome, reason):
        self.area.fill(latex)
        answer = self.answer(lambda: self.press("check"))
        assert answer.get_attribute("data-reason") == reason, answer.inner_text()
        expect(answer).to_contain_text(self.words["outcome"][outcome])
        return answer

    def line(self, step):
        return self.page.locator(f"#{step} .dv-right").first

    def stored(self):
        return json.loads(self.page.evaluate("key => localStorage[key]", KEY))
