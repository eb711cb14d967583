"""Words and phrases that lead to themes."""

from dialogic.learning.themes.phrases import frequent, typical

PARK = [f"Il parco giochi è chiuso da {n} anni, e l'area verde è sporca." for n in range(12)]
BUS = ["L'autobus non passa mai, mai.", "Servono più corse dell'autobus. Parco assente."] * 6


def test_they_are_counted_by_text_and_have_no_function_word_at_an_end():
    words, phrases = frequent([*PARK, *BUS], 40)
    assert words[0][:3] == ("parco", 18, 0.75)
    assert ("autobus", 12) in [each[:2] for each in words]
    assert not {"il", "mai", "non", "l"} & {each.words for each in words}
    found = {each.words for each in phrases}
    assert {"parco giochi", "corse dell'autobus", "autobus non passa"} <= found
    assert "autobus parco" not in found


def test_typical_ones_are_rarer_elsewhere():
    found = {each.words: each for each in typical(BUS, PARK, 20)}
    assert next(iter(found.values())) == ("autobus", 12, 1.0, 0.0) and "parco" not in found
    assert not typical(PARK, PARK, 20) and not typical(PARK, [], 20) and not typical([], BUS, 20)
