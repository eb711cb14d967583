"""The works that a paper's methods cite."""

from ... import __version__
from ...inference.message import Message, gettext

# By the name that stands for each in the methods. Those on MADIT are as Bortone cites them.
_WORKS = {
    "Angelopoulos": "Angelopoulos, A. N., Bates, S., Fannjiang, C., Jordan, M. I., & Zrnic, T. "
    "(2023a). Prediction-powered inference. Science, 382(6671), 669–674.",
    "PPI++": "Angelopoulos, A. N., Duchi, J. C., & Zrnic, T. (2023b). PPI++: Efficient "
    "prediction-powered inference. arXiv:2311.01453.",
    "Bortone": "Bortone, M. (2022). A deep learning approach for discursive repertoires "
    "prediction in online texts. Master thesis, Università degli Studi di Padova.",
    "Cohen": "Cohen, J. (1960). A coefficient of agreement for nominal scales. Educational and "
    "Psychological Measurement, 20(1), 37–46.",
    "Holm": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics, 6(2), 65–70.",
    "Krippendorff": "Krippendorff, K. (2011). Computing Krippendorff's alpha-reliability. "
    "University of Pennsylvania.",
    "Newcombe": "Newcombe, R. G. (1998). Interval estimation for the difference between "
    "independent proportions: Comparison of eleven methods. Statistics in Medicine, 17(8), "
    "873–890.",
    "Orrù": "Turchi, G. P., & Orrù, L. (2014). Metodologia per l'analisi dei dati informatizzati "
    "testuali: Fondamenti di teoria della misura per la scienza dialogica. EdiSES.",
    "Turchi et al.": "Turchi, G. P., Dalla Riva, M. S., Ciloni, C., Moro, C., & Orrù, L. (2021). "
    "The interactive management of the SARS-CoV-2 virus: The social cohesion index, a "
    "methodological-operational proposal. Frontiers in Psychology, 12.",
    "Wilson": "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical "
    "inference. Journal of the American Statistical Association, 22(158), 209–212.",
    "Zrnic": "Zrnic, T., & Candès, E. J. (2024). Cross-prediction-powered inference. Proceedings "
    "of the National Academy of Sciences, 121(15), e2322083121.",
}


def about_madit() -> Message:
    """The sentence that opens a paper's methods, and cites the method and the software."""
    return gettext(
        "The study follows the MADIT method (Turchi and Orrù, 2014; Turchi et al., 2021), which "
        "describes how a text uses language by 24 discursive repertoires. These form three "
        "families: generative ones open new discourse, maintenance ones keep it as it is, and "
        "hybrid ones can do either. The software builds on the work of Bortone (2022)."
    )


def references(methods: str) -> list[str]:
    """Lists, in alphabetical order, the software and each work that the methods name."""
    software = f"Dialogic: Analysis of discursive repertoires (v. {__version__}) [Software]."
    cited = (work for name, work in _WORKS.items() if name in methods)
    return sorted([software, *cited], key=lambda work: work.replace("& ", ""))
