import pytest

from renderer import MAX_SOURCE_LENGTH, Catalog, PastLimit, RenderContext, RenderError, Template

VALUES = {"a": "x", "big": "x" * 1_000_000, "lines": "x\n" * 1000, "thousand": [0] * 1000}


def render(source, blocks=None, values=VALUES):
    return Template(source, "system").render(RenderContext(values, blocks))


def codes(source, blocks=None):
    catalog = Catalog(blocks, variables={name: {} for name in VALUES})
    return [problem.code for problem in Template(source, "chat_task").check(catalog)]


def chain(length, last):
    sources = [f"{{{{ context.b{at + 1} }}}}" for at in range(length - 1)] + [last]
    return {f"b{at}": Template(source, "text_block") for at, source in enumerate(sources)}


def test_source_length():
    assert len(render("x" * MAX_SOURCE_LENGTH)) == MAX_SOURCE_LENGTH
    with pytest.raises(RenderError, match="1,000,000"):
        Template("x" * (MAX_SOURCE_LENGTH + 1), "system")


def test_tag_length():
    longest, too_long = ("{{ a" + " " * padding + "}}" for padding in (1994, 1995))
    assert (render(longest), render(too_long)) == ("x", too_long)


@pytest.mark.parametrize(
    "nested",
    [
        lambda depth: "{% if a %}" * depth + "x" + "{% endif %}" * depth,
        lambda depth: "{{ " + "(" * depth + "a" + ")" * depth + " }}",
        lambda depth: "{{ " + "a | default(" * depth + "a" + ")" * depth + " }}",
    ],
)
def test_nesting(nested):
    assert (render(nested(16)), codes(nested(16)), codes(nested(17))) == ("x", [], ["syntax"])


def test_unclosed_statements_do_not_count_as_nesting():
    unclosed = "{% for x in a %}" * 20
    assert render(unclosed + "{% if a %}y{% endif %}") == unclosed + "y"


def test_block_depth():
    assert render("{{ context.b0 }}", chain(8, "end")) == "end"
    with pytest.raises(RenderError, match="8 deep"):
        render("{{ context.b0 }}", chain(9, "end"))


def test_the_deepest_template_fits_the_stack():
    def deep(inner):
        return Template(
            "{% for x in [1] %}." * 16 + f"{{{{ {'(not ' * 16}{inner}{')' * 16} }}}}" + "{% endfor %}" * 16, "system"
        )

    blocks = {f"b{at}": deep(f"context.b{at + 1}") for at in range(8)}
    assert deep("context.b0").trace(RenderContext({}, blocks)).text == "." * 16 + "true"


def test_turns():
    source = "{% for x in thousand %}{% for y in rest %}{% endfor %}{% endfor %}"
    assert render(source, values=VALUES | {"rest": [0] * 999}) == ""
    with pytest.raises(RenderError, match="loop turns"):
        render(source + "{{ context.b0 }}", chain(1, ""), VALUES | {"rest": [0] * 999})


@pytest.mark.parametrize(
    "source",
    [
        "{{ big }}" * 10 + ".",
        "{{ big }}" * 100_000,
        "{% for x in thousand %}{{ big }}{% endfor %}",
        "{{ big" + " | upper | lower" * 6 + " | length }}",
        "{{ lines | indent(999999999999) }}",
        "{{ thousand | join(big) }}",
        "{{ a" + " | tojson" * 40 + " }}",
    ],
    ids=lambda source: source[:30],
)
def test_characters(source):
    with pytest.raises(RenderError, match="10,000,000 characters"):
        render(source)


def test_the_last_character_of_the_budget():
    assert len(render("{{ big }}" * 10)) == 10_000_000


def test_a_loop_that_prints_nothing_is_still_stopped():
    with pytest.raises(RenderError, match="too much work"):
        render("{% for x in thousand %}" + "{{ nothing }}" * 10_000 + "{% endfor %}")


def fanned_out():
    """Return 48 tiny blocks, 8 deep and 6 wide."""
    sources = ["".join(f"{{{{ context.b{depth}_{at} }}}}" for at in range(6)) for depth in range(1, 8)] + ["x"]
    return {f"b{depth}_{at}": Template(sources[depth], "text_block") for depth in range(8) for at in range(6)}


@pytest.mark.parametrize(
    "source",
    [
        "{{ context.b0_0 }}",
        "{% for x in thousand %}{% for y in thousand %}{{ a | upper }}{% endfor %}{% endfor %}",
        "{% for x in thousand %}" + "{% if task %}{% endif %}" * 1000 + "{% endfor %}",
        "{% for x in thousand %}{{ blanks | join('') }}{% endfor %}",
    ],
    ids=lambda source: source[-40:],
)
def test_work_that_is_within_its_units_ends_when_its_time_is_used_up(source, monkeypatch):
    monkeypatch.setattr("renderer.language.limits.MAX_SECONDS", 0.001)
    with pytest.raises(PastLimit, match="too much work"):
        render(source, fanned_out(), VALUES | {"blanks": [""] * 5000})


def test_completion_leaves_out_the_values_that_cost_too_much():
    blocks = fanned_out()
    found = Template("{{ ", "system").complete(3, Catalog(blocks), RenderContext({"agent": {"name": "Ada"}}, blocks))
    values = {each.name: each.value for each in found.suggestions}
    assert [values[name] for name in ("context.b0_0", "context.b6_5", "agent.name")] == ["…", "xxxxxx", "Ada"]


@pytest.mark.parametrize("test", ["wide == wide", "contains(wide, `1`)"])
def test_comparing_large_values_is_work(test):
    values = VALUES | {"contextVariable": {"wide": [["x" * 1_000_000]] * 10}}
    with pytest.raises(RenderError, match="too much work"):
        render(f"{{% for x in thousand %}}{{{{ {test} }}}}{{% endfor %}}", values=values)


def test_a_value_that_holds_itself():
    endless = []
    endless.append(endless)
    with pytest.raises(RenderError, match="nested too deeply"):
        render("{{ a }}", values={"a": endless})


@pytest.mark.parametrize("unit", ["{{", '{{ "', "{# ", "{% raw %}", "{% if a %}", "{% if ", "{% endif %}", "\\", "{ "])
def test_a_flood_stays_as_typed(unit):
    source = unit * (60_000 // len(unit))
    assert render(source) == source
    assert set(codes(source)) <= {"syntax", "stray-braces"}


@pytest.mark.parametrize(
    "inside",
    [
        "not " * 490 + "a",
        "a or " * 390 + "a",
        "c" + "[*]" * 600,
        "c" + "||c" * 600,
        "c[?" + "!" * 1900 + "a]",
        "(" * 1900,
    ],
    ids=lambda inside: inside[:8],
)
def test_a_long_chain_in_one_tag_does_not_overflow_the_stack(inside):
    source = f"{{{{ {inside} }}}}"
    assert render(source) in ("x", "true", source)


def test_a_long_chain_of_elif():
    source = "{% if not a %}" + "{% elif not a %}" * 5000 + "{% else %}end{% endif %}"
    assert (render(source), codes(source)) == ("end", [])


def test_a_long_chain_of_blocks_is_checked_to_its_end():
    every_block = "".join(f"{{{{ context.b{at} }}}}" for at in range(2000))
    assert codes(every_block, chain(2000, "{{ git.branch }}")) == ["out-of-scope"] * 2000
    assert codes(every_block, chain(2000, "{{ context.b0 }}")) == ["block-cycle"] * 2000
