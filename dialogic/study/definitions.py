"""A reminder of each repertoire, in Italian and English.

The wording is ours. Bortone's thesis (2022) names the repertoires and explains their families, and
gives no definition of each. These do not replace the MADIT manual, and a study can edit them.
"""

DEFINITIONS = {
    "anticipation": (
        "Da ciò che c'è ora apre più scenari futuri, tutti incerti, senza sceglierne uno.",
        "From the present state of things, opens several uncertain futures and picks none.",
    ),
    "consideration": (
        "Esamina una situazione da più lati, con criteri dichiarati che anche altri possono usare.",
        "Weighs a situation from several sides, by stated criteria that others can use too.",
    ),
    "description": (
        "Riferisce fatti che chiunque può riconoscere, senza giudizi né teorie personali.",
        "Reports what anyone could recognise, with no judgment or personal theory.",
    ),
    "proposal": (
        "Offre un modo di agire verso un obiettivo, che gli altri possono discutere e cambiare.",
        "Offers a way towards a goal, which others can discuss and change.",
    ),
    "targeting": (
        "Lega ciò che si dice o si fa a uno scopo comune, che orienta le azioni.",
        "Ties what is said or done to a shared goal that guides action.",
    ),
    "confirmation": (
        "Ribadisce o convalida qualcosa che è già stato detto, senza aggiungere altro.",
        "Restates or endorses something already said, and adds nothing to it.",
    ),
    "declaration_of_aim": (
        "Annuncia un'intenzione o un desiderio, senza dire come verrà realizzato.",
        "Announces an intention or a wish, without saying how it will be met.",
    ),
    "evaluation": (
        "Esprime un apprezzamento e ne dichiara i criteri, che restano quelli di chi parla.",
        "Appraises something and states the criteria, which remain the speaker's own.",
    ),
    "implication": (
        "Fa seguire una cosa da un'altra, come conseguenza non ancora avvenuta: se questo, quello.",
        "Has one thing follow from another, as a consequence yet to come: if this, then that.",
    ),
    "possibility": (
        "Presenta qualcosa come eventuale: può essere così, ma anche altrimenti.",
        "Presents something as open: it may be so, or otherwise.",
    ),
    "prescription": (
        "Dice che cosa si deve fare, come una regola, un ordine o un obbligo.",
        "Says what must be done, as a rule, an order or a duty.",
    ),
    "reshaping": (
        "Riduce la portata di ciò che è stato detto, o ne attenua il peso.",
        "Narrows the reach of what was said, or plays it down.",
    ),
    "specification": (
        "Aggiunge un dettaglio o un esempio a un'altra parte del testo, da cui dipende.",
        "Adds a detail or an example to another part of the text, on which it depends.",
    ),
    "cause_of_action": (
        "Spiega un fatto come effetto certo di un altro.",
        "Explains one fact as the certain effect of another.",
    ),
    "certify_reality": (
        "Afferma che le cose stanno così, come un dato sicuro che non può cambiare.",
        "States that things are so, as a certainty that cannot change.",
    ),
    "comment": (
        "Aggiunge un'osservazione personale a margine, che non risponde e non dà criteri.",
        "Adds a personal remark on the side, which neither answers nor gives criteria.",
    ),
    "contraposition": (
        "Mette una parte contro l'altra, in modo che una escluda l'altra.",
        "Sets two sides against each other, so that one rules the other out.",
    ),
    "exemption_from_responsibility": (
        "Affida ad altri, o alle circostanze, ciò che riguarda anche chi parla.",
        "Hands over to others, or to circumstances, what also concerns the speaker.",
    ),
    "generalization": (
        "Estende un'affermazione a tutti i casi: sempre, mai, tutti, nessuno.",
        "Stretches a claim to every case: always, never, everyone, nobody.",
    ),
    "judgment": (
        "Attribuisce una qualità o un valore morale, senza dire in base a che cosa.",
        "Assigns a quality or a moral worth, without saying on what grounds.",
    ),
    "justification": (
        "Dà una ragione per cui le cose restano come sono, e così le legittima.",
        "Gives a reason why things stay as they are, and so makes them legitimate.",
    ),
    "non_answer": (
        "Evita la domanda, o non entra in ciò che chiede.",
        "Avoids the question, or does not take up what it asks.",
    ),
    "opinion": (
        "Presenta ciò che dice come il proprio punto di vista: secondo me, credo che.",
        "Presents what it says as the speaker's own view: I think, to my mind.",
    ),
    "prediction": (
        "Dà per certo un solo futuro, come esito di ciò che c'è ora.",
        "Takes one future for certain, as the outcome of the present.",
    ),
}
