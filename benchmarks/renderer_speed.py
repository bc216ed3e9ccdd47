"""Times the renderer beside Jinja2 and MiniJinja, on a keystroke, and on hostile sources.

Run it from the project's root: python -m benchmarks.renderer_speed
"""

import time
import timeit
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import jinja2
import minijinja

from renderer import BUILTIN_ROOTS, JINJA, MAX_SOURCE_LENGTH, SYNTAXES, Catalog, RenderContext, Template
from renderer.lexer import highlight_tokens

Values = dict[str, Any]
Workload = Callable[[int], tuple[str, Values]]

PROSE = "Read the task with care, keep each change small, and explain what you did and why: "
TAGS_PER_KB = 10
ROUNDS = 15

# Each is the loop of a prompt that has 1 KB of text before it. `loop_values` gives their values.
LOOPS = {
    "documents": "{% for doc in docs %}[{{ loop.index }}] {{ doc.title }} ({{ doc.meta.source }}) {{ doc.text }}"
    "{% if not loop.last %}--{% endif %}{% endfor %}",
    "chat history": '{% for turn in turns %}{% if turn.role == "user" %}User: {{ turn.text }}'
    '{% elif turn.role == "assistant" %}You: {{ turn.text }}{% else %}Tool: {{ turn.text }}{% endif %}{% endfor %}',
    "plain list": "{% for rule in rules %}- {{ rule }}; {% endfor %}",
    "nested loops": "{% for doc in docs %}{{ doc.title }}:{% for tag in doc.tags %} {{ tag }}{% endfor %}{% endfor %}",
    "items": "{% for key, value in facts.items() %}- {{ key }}: {{ value }}; {% endfor %}",
    "macro": "{% macro row(doc) %}- {{ doc.title }}{% endmacro %}{% for doc in docs %}{{ row(doc) }}{% endfor %}",
    "set and trim": "{% for doc in docs %}{% set text = doc.text | trim %}{{ text }}{% endfor %}",
    "tojson, truncate": "{% for doc in docs %}{{ doc.meta | tojson }} {{ doc.text | truncate(100) }}{% endfor %}",
}


def repeated_variables(tags: int) -> tuple[str, Values]:
    names = ("task.title", "task.priority", "project.name", "agent.name", "task.description")
    values = {
        "task": {"title": "Fix the login", "priority": "high", "description": "It fails on Safari."},
        "project": {"name": "Storefront"},
        "agent": {"name": "Ada"},
    }
    return "".join(f"{PROSE}{{{{ {names[at % len(names)]} }}}}\n" for at in range(tags)), values


def distinct_variables(tags: int) -> tuple[str, Values]:
    values = {"order": {f"field_{at}": f"value {at}" for at in range(tags)}}
    return "".join(f"{PROSE}{{{{ order.field_{at} }}}}\n" for at in range(tags)), values


def loops_with_branches(tags: int) -> tuple[str, Values]:
    loop = (
        "{% for each in available.agents %}{{ loop.index }}. "
        '{% if each.model == "large" %}{{ each.name }} leads: {{ each.description }}'
        "{% else %}{{ each.name }} helps{% endif %}; {% endfor %}.\n"
    )
    agents = [{"name": f"Agent {at}", "description": "tests", "model": ("large", "small")[at % 2]} for at in range(10)]
    return (PROSE * 10 + loop) * (tags // TAGS_PER_KB), {"available": {"agents": agents}}


def _section(at: int) -> str:
    return (
        f"## Part {at}\n{PROSE * 8}{{{{ company }}}}.\n{PROSE * 6}{{{{ topic_{at} }}}}, for {{{{ user.name }}}}.\n"
        f"{{% if note_{at} %}}Note: {{{{ note_{at} }}}}{{% else %}}{PROSE}{{% endif %}}.\n"
        f'{PROSE * 6}{{% if tone == "formal" %}}Be formal.{{% endif %}} {PROSE * 2}\n'
    )


def real_shaped(tags: int, item: str = "{{ tool.name }}: {{ tool.description }}") -> tuple[str, Values]:
    """Mostly text, with four values and two branches in each 2 KB, and one loop."""
    sections = range(tags // (2 * TAGS_PER_KB))
    values: Values = {"company": "Storefront", "user": {"name": "Ada"}, "tone": "formal"}
    values |= {f"topic_{at}": "refunds" for at in sections} | {f"note_{at}": "Be brief." * (at % 2) for at in sections}
    values["tools"] = [{"name": f"tool_{at}", "description": "Finds orders.", "tags": ["a", "b"]} for at in range(5)]
    loop = f"Tools: {{% for tool in tools %}}{{{{ loop.index }}}}. {item}; {{% endfor %}}."
    return "".join(map(_section, sections)) + loop, values


def real_with_filters(tags: int) -> tuple[str, Values]:
    return real_shaped(tags, '{{ tool.name | upper }}: {{ tool.description | trim }} {{ tool.tags | join(", ") }}')


def loop_values() -> Values:
    doc = {"title": "Refunds", "text": PROSE * 4, "meta": {"source": "wiki", "id": 7}, "tags": ["a", "b"]}
    turns = [{"role": role, "text": PROSE} for role in ("user", "assistant", "tool")]
    facts = {f"key_{at}": "value" for at in range(9)}
    return {"docs": [doc] * 9, "turns": turns * 3, "rules": [PROSE] * 9, "facts": facts}


def parsed(source: str, values: Values, syntax: str) -> Template:
    """Return the template with an input for each value that is no built-in variable."""
    inputs = {"properties": {name: {} for name in values if name not in BUILTIN_ROOTS}}
    return Template(source, "task_task", syntax, inputs, ["keep_trailing_newline"] if syntax == JINJA else [])


def best_seconds(*calls: Callable[[], object]) -> list[float]:
    """The best CPU time of each call. They take turns, so that a busy machine slows them alike."""
    timed = partial(timeit.timeit, timer=time.process_time)
    repeats = [max(1, int(0.01 / timed(call, number=1))) for call in calls]
    rounds = [
        [timed(call, number=count) / count for call, count in zip(calls, repeats, strict=True)] for _ in range(ROUNDS)
    ]
    return [min(times) for times in zip(*rounds, strict=True)]


def compare_engines(workload: Workload, kilobytes: int) -> None:
    source, values = workload(kilobytes * TAGS_PER_KB)
    galley, in_jinja = (parsed(source, values, syntax) for syntax in SYNTAXES)
    jinja = jinja2.Environment(keep_trailing_newline=True).from_string(source)
    mini = minijinja.Environment(templates={"prompt": source}, keep_trailing_newline=True)
    calls = (
        lambda: galley.render(RenderContext(values)),
        lambda: in_jinja.render(RenderContext(values)),
        lambda: jinja.render(values),
        lambda: mini.render_template("prompt", **values),
    )
    if len({call() for call in calls}) != 1:
        raise SystemExit(f"The engines disagree on {workload.__name__}.")
    *ours, jinjas, minis = best_seconds(*calls)
    columns = (f"{each * 1e6:10.1f} µs{jinjas / each:10.1f}x{minis / each:12.1f}x" for each in ours)
    print(f"{workload.__name__:22}{kilobytes:4} KB{''.join(columns)}")


def compare_loop(name: str) -> None:
    source, values = PROSE * 12 + LOOPS[name], loop_values()
    ours, jinja = parsed(source, values, JINJA), jinja2.Environment().from_string(source)
    calls = lambda: ours.render(RenderContext(values)), lambda: jinja.render(values)
    if len({call() for call in calls}) != 1:
        raise SystemExit(f"The engines disagree on {name}.")
    seconds, jinjas = best_seconds(*calls)
    print(f"{name:22}{seconds * 1e6:10.1f} µs{jinjas / seconds:10.1f}x")


def time_trace(workload: Workload) -> None:
    source, values = workload(20 * TAGS_PER_KB)
    template, context = parsed(source, values, JINJA), RenderContext(values)
    traced, plain = best_seconds(partial(template.trace, context, Catalog()), partial(template.render, context))
    print(f"{workload.__name__:22}{traced * 1e6:10.1f} µs{traced / plain:10.1f}x")


def keystroke(source: str, values: Values, syntax: str) -> None:
    template, catalog = parsed(source, values, syntax), Catalog()
    analysis = template.analyse(catalog)
    template.trace(RenderContext(values), catalog)
    list(highlight_tokens(template, analysis))


def time_hostile_source(unit: str) -> None:
    times = []
    for syntax, length in product(SYNTAXES, (MAX_SOURCE_LENGTH // 10, MAX_SOURCE_LENGTH)):
        source = "".join(unit.replace("N", str(at)) for at in range(length // len(unit)))[:length]
        started = time.process_time()
        keystroke(source, {}, syntax)
        times.append(time.process_time() - started)
    print(f"{unit!r:34}{''.join(f'{each:8.2f} s' for each in times)}")


def main() -> None:
    workloads = (real_shaped, real_with_filters, repeated_variables, distinct_variables, loops_with_branches)
    headings = (f"{label:>13}{'vs Jinja2':>11}{'vs MiniJinja':>13}" for label in SYNTAXES.values())
    print(f"{'Render, in each syntax':29}{''.join(headings)}")
    for workload in workloads:
        for kilobytes in (2, 20, 200):
            compare_engines(workload, kilobytes)
    print("\nA short prompt with a loop of nine turns, in Jinja syntax and against Jinja2")
    for name in LOOPS:
        compare_loop(name)
    print("\nTrace at 20 KB, and how many plain renders that is")
    for workload in workloads:
        time_trace(workload)
    print("\nKeystroke at 20 KB, in each syntax: parse, analyse, trace and highlight")
    for workload in workloads:
        times = best_seconds(*(partial(keystroke, *workload(20 * TAGS_PER_KB), syntax) for syntax in SYNTAXES))
        print(f"{workload.__name__:22}{''.join(f'{each * 1e3:7.1f} ms' for each in times)}")
    print(f"\n{'Keystroke on a source made of':34}{'    100 KB      1 MB' * len(SYNTAXES)}")
    for unit in (
        "{{",
        '{{ "',
        "{# ",
        "{% raw %}",
        "{% if a %}",
        "{% if ",
        "{{ task.titelN }}",
        "{{ aN[*].b | upper }}",
    ):
        time_hostile_source(unit)


if __name__ == "__main__":
    main()
