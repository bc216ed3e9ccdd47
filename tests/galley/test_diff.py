from hypothesis import given, settings
from hypothesis import strategies as st

from galley.text.diff import compare

texts = st.lists(st.sampled_from(["a", "b", "word", " ", "\n", "\n", "語", "🚀", "."]), max_size=60).map("".join)


def side(stretches, which):
    return [line for stretch in stretches for line in getattr(stretch, which)]


@settings(derandomize=True, max_examples=300)
@given(texts, texts)
def test_each_side_of_a_diff_is_its_text(old, new):
    stretches = compare(old, new)
    assert bool(stretches) == (old != new)
    for which, text in [("old", old), ("new", new)] if stretches else []:
        lines = side(stretches, which)
        assert "\n".join("".join(part for part, _ in line.spans) for line in lines) == text
        assert [line.number for line in lines] == list(range(1, len(lines) + 1))


def test_only_the_changed_words_are_marked_and_far_lines_fold():
    filler = "same\n" * 20
    stretches = compare(f"{filler}Be brief, please.", f"{filler}Be kind, please.")
    assert [(stretch.kind, len(stretch.new)) for stretch in stretches] == [("folded", 17), ("same", 3), ("changed", 1)]
    assert stretches[-1].new[0].spans == [("Be ", False), ("kind", True), (", please.", False)]


def test_one_word_is_found_in_a_line_of_200_kb():
    words = [f"w{number}" for number in range(30_000)]
    (stretch,) = compare(" ".join(words), " ".join(["first", *words[1:-1], "last"]))
    assert [part for part, changed in stretch.new[0].spans if changed] == ["first", "last"]
