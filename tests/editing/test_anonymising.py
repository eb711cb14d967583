"""Finding what is to be replaced."""

from dialogic.editing.anonymising import Replacements


def test_a_telephone_number_is_found_however_it_is_spaced():
    text = "333 1234567, +393331234567, +39 333 123 4567, 333-123.45.67 ma non 73331234567"
    edited = Replacements({"333 1234567": "N"}).edit(text).text
    assert edited == "N, +39N, +39 N, N ma non 73331234567"
