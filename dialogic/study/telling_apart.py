"""Help in telling repertoires apart: two examples of each, and how it differs from its nearest.

A model wrote all of it. The examples are invented, and in Italian like the texts to code.
`benchmarks/confusions.py` counts which repertoire coders most confuse with each.
"""

from typing import NamedTuple

from ..inference.message import Message, gettext


class Guide(NamedTuple):
    confused_with: str
    difference: Message
    examples: tuple[str, str]


GUIDES = {
    "anticipation": Guide(
        "possibility",
        gettext(
            "A possibility leaves one thing open. An anticipation lays out several futures from "
            "today's facts."
        ),
        (
            "Con gli iscritti di oggi, il coro potrebbe dividersi in due, cambiare sede o restare"
            " com'è.",
            "Visto come procedono i lavori, potremmo riaprire a maggio, oppure solo in parte, o "
            "slittare all'autunno.",
        ),
    ),
    "consideration": Guide(
        "description",
        gettext(
            "A description reports the facts. A consideration reads them by criteria that others "
            "can use."
        ),
        (
            "Guardando sia ai costi sia ai tempi di attesa, lo sportello unico pesa sul bilancio "
            "ma accorcia le code.",
            "Secondo i parametri del regolamento, l'aula basta per capienza e non per luce.",
        ),
    ),
    "description": Guide(
        "certify_reality",
        gettext(
            "Certifying says how things are, once and for all. A description says what can be "
            "seen to happen."
        ),
        (
            "Il martedì apro la biblioteca alle nove e sistemo i libri restituiti.",
            "All'assemblea eravamo in dodici e abbiamo parlato del cortile.",
        ),
    ),
    "proposal": Guide(
        "description",
        gettext("A description reports what is there. A proposal offers something to do."),
        (
            "Potremmo provare a turnarci per l'apertura del sabato.",
            "Un'idea sarebbe affiancare a ogni nuovo socio uno più esperto.",
        ),
    ),
    "targeting": Guide(
        "judgment",
        gettext("A judgment calls something good or bad. Targeting says which goal it serves."),
        (
            "…in modo che ogni famiglia sappia a chi rivolgersi.",
            "…per arrivare a giugno con l'orto gestito dai ragazzi.",
        ),
    ),
    "confirmation": Guide(
        "certify_reality",
        gettext(
            "Certifying stands by itself. A confirmation leans on an earlier statement, and "
            "supports it."
        ),
        (
            "…e infatti anche ieri la corriera è passata in ritardo.",
            "Proprio così, lo si è visto pure alla festa del paese.",
        ),
    ),
    "declaration_of_aim": Guide(
        "certify_reality",
        gettext(
            "Certifying says what is so. A declaration of aim says what the speaker wants or "
            "means to do."
        ),
        (
            "L'anno prossimo voglio riprendere a suonare.",
            "Abbiamo intenzione di rimettere a posto la sede.",
        ),
    ),
    "evaluation": Guide(
        "description",
        gettext("A description takes no position. An evaluation takes one, and gives its grounds."),
        (
            "Il laboratorio mi è stato utile, perché ora so preparare un preventivo.",
            "Trovo scomodo il nuovo orario, dato che finisce dopo l'ultimo treno.",
        ),
    ),
    "implication": Guide(
        "certify_reality",
        gettext("Certifying states one fact. An implication makes one thing hang on another."),
        (
            "Se salta la coincidenza, si arriva a lezione iniziata.",
            "Spostare il mercato vuol dire rifare tutti i permessi.",
        ),
    ),
    "possibility": Guide(
        "comment",
        gettext(
            "A comment reacts to the matter. A possibility puts forward something that may or may"
            " not be."
        ),
        ("Può darsi che a settembre cambi squadra.", "Forse il guasto è nella caldaia, forse no."),
    ),
    "prescription": Guide(
        "certify_reality",
        gettext(
            "Certifying says how things are. A prescription says how they must be, or what to do."
        ),
        (
            "Le chiavi vanno riconsegnate entro sera.",
            "Bisogna avvisare il capoturno prima di uscire.",
        ),
    ),
    "reshaping": Guide(
        "certify_reality",
        gettext(
            "Certifying asserts something in full. Reshaping takes back part of what was said."
        ),
        ("…anche se capita solo un paio di volte l'anno.", "…ma in fondo è un fastidio da poco."),
    ),
    "specification": Guide(
        "certify_reality",
        gettext(
            "Certifying stands by itself. A specification only details another part of the text."
        ),
        (
            "…in particolare quelli del turno di notte.",
            "…cioè la piscina, il campetto e la sala prove.",
        ),
    ),
    "cause_of_action": Guide(
        "certify_reality",
        gettext("Certifying states a fact. A cause also names what produced it."),
        (
            "Il negozio ha chiuso a causa del cantiere.",
            "È stato il trasloco a fargli perdere l'anno.",
        ),
    ),
    "certify_reality": Guide(
        "description",
        gettext(
            "A description says what can be seen to happen. Certifying says how things are, once "
            "and for all."
        ),
        ("Questo paese è fatto così.", "Io per la matematica non sono portata, punto."),
    ),
    "comment": Guide(
        "non_answer",
        gettext(
            "A non answer leaves the matter aside. A comment stays on it, with a personal reaction."
        ),
        (
            "Un'altra rotonda, proprio quello che ci mancava!",
            "Mah, e poi ci si stupisce se la gente si stufa.",
        ),
    ),
    "contraposition": Guide(
        "comment",
        gettext(
            "A comment reacts to one thing. A contraposition needs two, set against each other."
        ),
        (
            "Noi in reparto corriamo, loro in ufficio stanno a guardare.",
            "Una volta ci si salutava sulle scale, adesso invece porte chiuse.",
        ),
    ),
    "exemption_from_responsibility": Guide(
        "comment",
        gettext("A comment only reacts. An exemption puts the task or the blame on someone else."),
        (
            "Del giardino se ne occupi l'amministratore, io non c'entro.",
            "Finché non mi chiamano loro, non posso farci niente.",
        ),
    ),
    "generalization": Guide(
        "certify_reality",
        gettext(
            "Certifying fixes one state of things. A generalization stretches it to every case."
        ),
        ("Alle riunioni non viene mai nessuno.", "Dappertutto è sempre la solita storia."),
    ),
    "judgment": Guide(
        "certify_reality",
        gettext("Certifying says that something is so. A judgment says that it is good or bad."),
        ("Il nuovo allenatore è un incapace.", "È stata una gita splendida."),
    ),
    "justification": Guide(
        "non_answer",
        gettext(
            "A non answer gives nothing on the matter. A justification gives a reason that "
            "excuses it."
        ),
        (
            "Non sono più andata al corso, d'altronde con due figli come si fa.",
            "Ho alzato la voce solo perché ero stanco.",
        ),
    ),
    "non_answer": Guide(
        "comment",
        gettext("A comment reacts to the matter. A non answer does not enter it."),
        (
            "Su questo preferirei passare oltre.",
            "Boh, piuttosto: quanto dura ancora il questionario?",
        ),
    ),
    "opinion": Guide(
        "comment",
        gettext(
            "A comment just reacts. An opinion states a view, and marks it as the speaker's own."
        ),
        (
            "Per come la vedo io, i compiti delle vacanze sono troppi.",
            "Personalmente credo che il centro vada chiuso alle auto.",
        ),
    ),
    "prediction": Guide(
        "certify_reality",
        gettext("Certifying fixes the present. A prediction fixes the future."),
        (
            "Tra due anni la scuola del borgo chiuderà.",
            "Andando avanti così, resteremo senza volontari.",
        ),
    ),
}
