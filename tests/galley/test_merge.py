import pytest

from galley.text.merge import merge


@pytest.mark.parametrize(
    ("mine", "theirs", "merged", "clashes"),
    [
        ("Abcd", "abcD", "AbcD", 0),
        ("Abcd", "aBcd", "ABcd", 0),
        ("Abcd", "Abcd", "Abcd", 0),
        ("xabcd", "abcdy", "xabcdy", 0),
        ("acd", "abcxd", "acxd", 0),
        ("axbcd", "aBcd", "axBcd", 0),
        ("aXcd", "aYcD", "aXcD", 1),
        ("abXd", "ABCd", "ABXd", 1),
        ("abcdx", "abcdy", "abcdx", 1),
        ("ad", "abxcd", "ad", 1),
    ],
)
def test_each_letter_being_a_line(mine, theirs, merged, clashes):
    assert merge(*("\n".join(text) for text in ("abcd", mine, theirs))) == ("\n".join(merged), clashes)
