"""Search on a few pages of its own, under Node."""

import pytest

from derivations.site.search.index import index_script, page_index
from tests.site.searching import search, urls


def derivation(label, reason, tag="1"):
    return (
        f'<div class="dv-derivation" id="{label}"><div class="dv-step" id="{label}-1">'
        f'<span class="dv-number">({tag})</span><div class="dv-reason">{reason}</div></div></div>'
    )


BOWL = f"""<h1>Bowls</h1><p>Newton’s method finds the centre.</p>
<h2 id="slope">How steep it is</h2><p>A bowl is round.</p><p>Now the derivative of the bowl.</p>
{derivation("bowl-derivative", "expand", "3.27")}
<h2 id="charge">A charge</h2><p>Regularisation keeps it small, for <code>a &lt;b&gt; c</code>.</p>
{derivation("shrink", "collect")}
<h2 id="noisy">Noisy steps</h2><p>Stochastic descent takes one example.</p>
<h2 id="中文">中文</h2><p>sigmoid 函数把得分变成概率，损失由此而来。</p>
<h2 id="exercises">Exercises</h2><div class="admonition exercise">
<p class="admonition-title">Derivative of the bowl</p><p>Redo the derivative of the bowl.</p></div>
"""
GLOSSARY = """<h1>Terms</h1><table><tbody>
<tr><td><a id="term-sgd" href="../bowl/#noisy">stochastic descent; SGD</a></td>
<td>随机下降</td></tr>
<tr><td><a id="equation-9-1" href="../bowl/#shrink-1">9.1</a></td><td>the charge</td></tr>
</tbody></table>"""
FIRST = {
    "derivative of the bowl": "bowl/#bowl-derivative",
    "how do I differentiate a bowl?": "bowl/#bowl-derivative",
    "regularization": "bowl/#shrink",
    "REGULARIZED": "bowl/#shrink",
    "regularisaton": "bowl/#shrink",
    "regulariza": "bowl/#shrink",
    "newton's method": "bowl/",
    "newtons method": "bowl/",
    "center": "bowl/",
    "SGD": "bowl/#noisy",
    "stochastic-descent": "bowl/#noisy",
    "col-lect": "bowl/#shrink",
    "ｓｇｄ": "bowl/#noisy",
    "什么是随机下降": "bowl/#noisy",
    "sigmoid函数的损失": "bowl/#中文",
    "概率和得分": "bowl/#中文",
    "式3.27": "bowl/#bowl-derivative-1",
    "Eq. (3-27)": "bowl/#bowl-derivative-1",
    "9.1": "bowl/#shrink-1",
}
NOTHING = ["", "  ", "?!", "zebra", "3.2", "13.27", "(q+)+$[\\", "__proto__", "x" * 100_000]


@pytest.fixture(scope="module")
def found():
    pages = [page_index("bowl/", "Bowls", BOWL, True), page_index("terms/", "Terms", GLOSSARY)]
    return search(index_script(pages), [*FIRST, *NOTHING, "round zebra", "small"])


@pytest.mark.parametrize("query", FIRST)
def test_the_first_hit(found, query):
    assert urls(found[query])[0] == FIRST[query]


@pytest.mark.parametrize("query", NOTHING, ids=lambda query: query[:12])
def test_what_is_not_there_is_not_found(found, query):
    assert not found[query]["isWhole"]
    assert not urls(found[query])


def test_an_exercise_is_found_after_the_text(found):
    assert "bowl/#exercises" in urls(found["derivative of the bowl"])[1:]


def test_a_partial_match_says_that_it_is_one(found):
    assert urls(found["round zebra"]) == ["bowl/#slope"] and not found["round zebra"]["isWhole"]
    assert found["SGD"]["isWhole"]


def test_an_excerpt_marks_the_match_as_the_page_spells_it(found):
    assert found["regularization"]["hits"][0]["excerpt"][1] == "Regularisation"
    assert "a <b> c" in "".join(found["small"]["hits"][0]["excerpt"])
