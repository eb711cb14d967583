"""The learner's settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """The learner's settings.

    benchmarks/learning_settings.py varies each, on questions that no published figure scores.
    """

    # The prior variance of each group's weights, for features of length 1.
    intercept: float = 0.15
    this_study: float = 0.15  # as against the earlier ones
    question: float = 1.0
    words: float = 3.0
    meaning: float = 0.7
    meaning_in_question: float = 1.6

    softening: float = 1.4  # the model is surer of itself on a new study than it should be
    fading: float = 100  # checks, over which the softening comes in and the label bias goes
    copy_votes: float = 1.0  # what a checked copy weighs against the regression
    # The learnt probability from which to cut. It is low because many cuts go again when equal
    # neighbours merge: with it, there are about as many spans as the analysts'.
    cut_threshold: float = 0.15


RECIPE = Recipe()


@dataclass(frozen=True)
class ThemeRecipe:
    """The settings for themes. benchmarks/themes.py varies each, on its validation part."""

    # The prior variance of each group's weights, for features of length 1.
    intercept: float = 1.0
    letters: float = 3.0
    first_layer: float = 0.5
    last_layer: float = 0.5

    # How often a theme is suggested for spans that a fit left out, over how often it is given. The
    # fit on all spans is a little surer, and so suggests it about as often as it is given.
    frequency: float = 0.95


THEME_RECIPE = ThemeRecipe()
