"""The sentences of reports, in Italian and English, with places for their facts."""

from ...rendering.numbers import Probability, shown

_PHRASES = {
    "and": (" e ", " and "),
    "quoted": ("«{name}»", "“{name}”"),
    "respondents": ("{count} rispondenti", "{count} respondents"),
    "respondents_one": ("1 rispondente", "1 respondent"),
    "answers": ("{count} risposte", "{count} answers"),
    "answers_one": ("1 risposta", "1 answer"),
    "spans": ("{count} stralci", "{count} spans"),
    "spans_one": ("1 stralcio", "1 span"),
    "others": ("altri {count}", "{count} more"),
    "others_one": ("un altro", "one more"),
    "of_spans": ("degli stralci", "of spans"),
    "of_words": ("delle parole", "of words"),
    "interval": (", IC 95% da {low} a {high}", ", 95% CI {low} to {high}"),
    "this_study": ("questo studio", "this study"),
    "foot_unit": ("Quote {unit}.", "Shares {unit}."),
    "caption": (
        "Stralci controllati da una persona: {share}.",
        "Spans checked by a person: {share}.",
    ),
    "foot_intervals": (
        "Quote {unit}, con intervalli al 95%; {sizes}.",
        "Shares {unit}, with 95% intervals; {sizes}.",
    ),
    "study": ("L'analisi riguarda {sizes}.", "The analysis covers {sizes}."),
    "filtered": ("Filtro: {where}.", "Filter: {where}."),
    "top_family": (
        "La famiglia più frequente è {name} ({share} {unit}{interval}).",
        "The most frequent family is {name} ({share} {unit}{interval}).",
    ),
    "top_repertoire": (
        "Il repertorio più frequente è {name} ({share} {unit}{interval}).",
        "The most frequent repertoire is {name} ({share} {unit}{interval}).",
    ),
    "index": (
        "L'indice ponderato è {value}{interval}.",
        "The weighted index is {value}{interval}.",
    ),
    "groups_differ": (
        "I gruppi di {column} differiscono nell'uso dei repertori (test complessivo, {p}).",
        "The groups of {column} differ in their use of repertoires (overall test, {p}).",
    ),
    "groups_alike": (
        "I dati non mostrano una differenza tra i gruppi di {column} (test complessivo, {p}).",
        "The data do not show a difference between the groups of {column} (overall test, {p}).",
    ),
    "times_differ": (
        "Nelle stesse persone, l'uso dei repertori cambia con {column} (test complessivo, {p}).",
        "In the same people, the use of repertoires changes with {column} (overall test, {p}).",
    ),
    "times_alike": (
        "Nelle stesse persone, i dati non mostrano una differenza secondo {column} (test "
        "complessivo, {p}).",
        "In the same people, the data do not show a difference by {column} (overall test, {p}).",
    ),
    "no_test": (
        "Per {column} non c'è un test: servono due gruppi, e più di un rispondente in almeno uno.",
        "There is no test for {column}: it needs two groups, and more than one respondent in at "
        "least one.",
    ),
    "too_many": (
        "Per {column} ci sono solo i conteggi: ha {count} gruppi, e il test ne ammette {most}.",
        "There are counts alone for {column}: it has {count} groups, and the test takes {most}.",
    ),
    "pairs": (
        "Rispondenti abbinati: {matched}. Non abbinati, e quindi esclusi: {unmatched}.",
        "Respondents matched: {matched}. Could not be matched, and so left out: {unmatched}.",
    ),
    "blank": (
        "Il gruppo senza valore è mostrato, ma non entra nei test.",
        "The group with no value is shown, but takes no part in the tests.",
    ),
    "two_groups": (
        "Ogni differenza è {second} meno {first}. Le quote sono {unit}.",
        "Each difference is {second} minus {first}. Shares are {unit}.",
    ),
    "many_groups": (
        "Ogni p riguarda tutti i gruppi. La differenza è tra i due che più si distinguono, e il "
        "suo intervallo tiene conto di questa scelta. Le quote sono {unit}.",
        "Each p is for all the groups. The difference is between the two that stand furthest "
        "apart, and its interval allows for that choice. Shares are {unit}.",
    ),
    "against": (
        "{name} ({high} in {higher} contro {low} in {lower}, {p})",
        "{name} ({high} in {higher} against {low} in {lower}, {p})",
    ),
    "undirected": (
        "{name} ({p} entro le stesse persone, in senso opposto alle quote complessive)",
        "{name} ({p} within the same people, in the direction opposite to the pooled shares)",
    ),
    "differ": ("Emerge una differenza per {items}.", "There is a difference in {items}."),
    "leads": (
        "Il test complessivo non mostra una differenza, quindi resta solo un indizio quella per "
        "{items}.",
        "The overall test does not show a difference, so that in {items} is only a lead.",
    ),
    "alike_family": (
        "I dati non mostrano una differenza in nessuna singola famiglia.",
        "The data do not show a difference in any one family.",
    ),
    "alike_repertoire": (
        "I dati non mostrano una differenza in nessun singolo repertorio.",
        "The data do not show a difference in any one repertoire.",
    ),
    "alike_index": (
        "I dati non mostrano una differenza nell'indice ponderato.",
        "The data do not show a difference in the weighted index.",
    ),
    "small_groups": (
        "In {column} ci sono gruppi piccoli, con meno di {fewest} rispondenti: {groups}. Le loro "
        "quote sono incerte, e una differenza reale può sfuggire al test.",
        "{column} has small groups, of fewer than {fewest} respondents: {groups}. Their shares "
        "are uncertain, and the test can miss a real difference.",
    ),
    "small_study": (
        "Il gruppo è piccolo, con meno di {fewest} rispondenti: le quote sono incerte.",
        "This is a small group, of fewer than {fewest} respondents: the shares are uncertain.",
    ),
    "no_respondent": (
        "Nessuna colonna dice chi ha risposto, quindi ogni risposta conta come una persona. Se le "
        "stesse persone hanno risposto a più domande, indica la colonna che le identifica: "
        "altrimenti intervalli e test possono ingannare.",
        "No column says who answered, so each answer counts as a person. If the same people "
        "answered several questions, name the column that identifies them: otherwise intervals "
        "and tests can mislead.",
    ),
    "sampling_only": (
        "Intervalli e test senza correzione non tengono conto di questo errore. Per correggerlo, "
        "estrai e controlla un campione casuale.",
        "Uncorrected intervals and tests do not allow for this error. To correct it, draw and "
        "check a random audit sample.",
    ),
    "prefer_corrected": (
        "Le quote corrette tengono conto di questo errore; le altre no.",
        "The corrected shares allow for this error; the others do not.",
    ),
    "corrected_shares": (
        "Con la correzione per l'errore del modello, le quote {unit} sono: {items}.",
        "Corrected for the model's error, the shares {unit} are: {items}.",
    ),
    "corrected_by": ("Con la correzione, per {column}: {said}", "Corrected, by {column}: {said}"),
    "uncorrected": ("Senza correzione: {said}", "Uncorrected: {said}"),
    "audit": (
        "La correzione si basa sul campione casuale controllato: {sizes}.",
        "The correction rests on the checked random sample: {sizes}.",
    ),
    "audit_partly": (
        "Il campione è controllato solo in parte: {audited} risposte su {drawn}. Le quote corrette "
        "sono provvisorie, e sono distorte se sono state saltate le risposte difficili.",
        "The audit sample is only partly checked: {audited} of {drawn} records. The corrected "
        "shares are provisional, and are biased if the hard records were skipped.",
    ),
    "audit_unchecked": (
        "Il campione è controllato solo in parte: {audited} risposte su {drawn}. Per correggere le "
        "quote ne servono almeno {needed}, lette una per una.",
        "The audit sample is only partly checked: {audited} of {drawn} records. Correcting the "
        "shares takes at least {needed}, read one by one.",
    ),
    "audit_small": (
        "Il campione ha {drawn} risposte. Per correggere le quote ne servono almeno {fewest}, di "
        "più rispondenti.",
        "The audit sample has {drawn} records. Correcting the shares takes at least {fewest}, "
        "from several respondents.",
    ),
    "audit_unsuggested": (
        "Le quote corrette usano solo il campione, perché per molti altri stralci il file non "
        "conserva il suggerimento del modello.",
        "The corrected shares use the audit alone, since the file does not keep the model's "
        "suggestion for many of the other spans.",
    ),
    "audit_unlike": (
        "Il modello ha codificato il campione in modo molto diverso dal resto, quindi le quote "
        "corrette usano solo il campione. Se dopo l'estrazione sono stati aggiunti testi, il "
        "campione non li rappresenta: estraine uno nuovo.",
        "The model coded the audit very unlike the rest, so the corrected shares use the audit "
        "alone. If texts were added after the draw, it does not stand for them: draw a new one.",
    ),
    "audit_divided": (
        "{column} divide gli stralci di una stessa risposta, quindi non ha quote corrette.",
        "{column} divides the spans of one answer, so it has no corrected shares.",
    ),
    "audit_left_out": (
        "In {column}, questi gruppi hanno meno di {fewest} risposte nel campione, e quindi nessuna "
        "quota corretta: {groups}.",
        "In {column}, these groups have fewer than {fewest} records in the audit, and so no "
        "corrected shares: {groups}.",
    ),
    "audit_sizes": (
        "Rispondenti, risposte e stralci sono quelli del campione.",
        "Respondents, answers and spans are those of the audit.",
    ),
    "halve": (
        "Per dimezzare l'intervallo più ampio delle famiglie servono circa altre {count} risposte "
        "nel campione.",
        "About {count} more records in the audit would halve the widest family interval.",
    ),
    "cannot_halve": (
        "Nemmeno controllare le altre {count} risposte basterebbe a dimezzare l'intervallo più "
        "ampio delle famiglie: servirebbe uno studio quattro volte più grande, con circa altre "
        "{more} risposte nel campione.",
        "Even checking the {count} more records that there are would not halve the widest family "
        "interval: that would take a study four times as large, with about {more} more records "
        "in its audit.",
    ),
    "method_coding": (
        "I testi ({sizes}) sono stati divisi in stralci e codificati nei repertori discorsivi "
        "MADIT, e analizzati con dialogic {version}.",
        "The texts ({sizes}) were cut into spans and coded into the MADIT discursive repertoires, "
        "and analysed with dialogic {version}.",
    ),
    "method_shipped": (
        "Tagli ed etichette sono stati suggeriti dal modello incluso in dialogic.",
        "Cuts and labels were suggested by the model shipped with dialogic.",
    ),
    "method_models": (
        "Modelli registrati nel file, per identificativo: {models}.",
        "Models on record in the file, by identifier: {models}.",
    ),
    "method_assumed": (
        "Tagli ed etichette sono stati suggeriti dal modello incluso in dialogic [da confermare: "
        "il file non dice quale modello lo ha prodotto].",
        "Cuts and labels were suggested by the model shipped with dialogic [to confirm: the file "
        "does not say which model made it].",
    ),
    "method_other": (
        "Tagli ed etichette sono stati suggeriti da un modello adattato allo studio, o diverso da "
        "quello incluso in questa versione [indicare quale].",
        "Cuts and labels were suggested by a model adapted to the study, or other than the one "
        "shipped with this version [say which].",
    ),
    "method_checked": (
        "Una persona ha dato o confermato l'etichetta di {checked} su {spans} stralci ({share}).",
        "A person gave or confirmed the label of {checked} of the {spans} spans ({share}).",
    ),
    "method_bulk": (
        "Di questi, {count} sono stati accettati in blocco.",
        "Of these, {count} were accepted in bulk.",
    ),
    "method_no_agreement": (
        "L'accordo tra codificatori non è riportato in questa analisi.",
        "Agreement between coders is not reported in this analysis.",
    ),
    "method_respondent": (
        "Il rispondente è identificato da {column}.",
        "The respondent is identified by {column}.",
    ),
    "method_record": (
        "Ogni risposta è trattata come un rispondente diverso.",
        "Each answer is treated as a different respondent.",
    ),
    "method_shares": (
        "Le quote sono calcolate sul totale {unit}. Gli intervalli al 95% ricampionano i "
        "rispondenti (jackknife), con il metodo di Wilson sulla numerosità effettiva.",
        "Shares are pooled, as shares {unit}. The 95% intervals resample respondents (jackknife), "
        "with Wilson's method on the effective sample size.",
    ),
    "method_index": (
        "L'indice ponderato è la media dei pesi forniti, con un intervallo t sullo stesso "
        "jackknife.",
        "The weighted index is the mean of the weights supplied, with a t interval on the same "
        "jackknife.",
    ),
    "method_between": (
        "I gruppi di {column} sono stati confrontati con {count} permutazioni dei rispondenti.",
        "The groups of {column} were compared by {count} permutations of respondents.",
    ),
    "method_within": (
        "I valori di {column} sono stati confrontati con {count} permutazioni entro i rispondenti.",
        "The values of {column} were compared by {count} permutations within respondents.",
    ),
    "method_mixed": (
        "I gruppi di {column} sono stati confrontati con {count} permutazioni, sia dei "
        "rispondenti sia entro i rispondenti.",
        "The groups of {column} were compared by {count} permutations, both of respondents and "
        "within respondents.",
    ),
    "method_tests": (
        "I test sono a due code, con seme {seed}. Dopo un test complessivo, ogni misura ha il "
        "maggiore tra il p per permutazione e quello di un chi quadrato robusto, corretto con il "
        "metodo di Holm, tra le famiglie e tra i repertori. Gli intervalli delle differenze "
        "seguono il metodo di Newcombe, con la correzione di Bonferroni sulle coppie quando i "
        "gruppi sono più di due.",
        "Tests are two-sided, with seed {seed}. After one overall test, each measure has the "
        "larger of its permutation p and that of a robust chi-square test, corrected by Holm's "
        "method, among the families and among the repertoires. Intervals of differences follow "
        "Newcombe's method, with Bonferroni's correction over pairs where there are more than two "
        "groups.",
    ),
    "method_correction": (
        "Le quote sono state corrette per l'errore del modello con la prediction-powered inference "
        "(Angelopoulos et al., 2023), con il peso ottimale di PPI++ (λ = {power}), su {audited} "
        "risposte controllate di {drawn} estratte a caso. Le differenze corrette hanno test di "
        "Wald, con la correzione di Holm.",
        "Shares were corrected for the model's error by prediction-powered inference "
        "(Angelopoulos et al., 2023), with the power tuning of PPI++ (λ = {power}), on {audited} "
        "checked records of {drawn} drawn at random. Corrected differences have Wald tests, with "
        "Holm's correction.",
    ),
    "kappa": (
        "Su {spans} etichettati da entrambi, l'accordo tra {first} e {second} è {agreement}, con "
        "kappa di Cohen {kappa}{interval}.",
        "On {spans} that both labelled, agreement between {first} and {second} is {agreement}, "
        "with a Cohen's kappa of {kappa}{interval}.",
    ),
    "kappa_undefined": (
        "{first} e {second} hanno usato un solo repertorio, lo stesso, quindi il kappa non è "
        "definito.",
        "{first} and {second} used one and the same repertoire throughout, so kappa is undefined.",
    ),
    "alpha": (
        "Su {spans} etichettati da almeno due di {coders} codificatori, l'alfa di Krippendorff è "
        "{alpha}{interval}.",
        "On {spans} that at least two of {coders} coders labelled, Krippendorff's alpha is "
        "{alpha}{interval}.",
    ),
    "no_kappa": (
        "Nessun kappa: nessuno stralcio è stato etichettato da due persone. Non contano i "
        "suggerimenti non controllati o accettati in blocco.",
        "No kappa: no span was labelled by two people. A suggestion that is unchecked, or was "
        "accepted in bulk, does not count.",
    ),
    "same_coder": (
        "Sono esclusi {spans} con lo stesso nome di codificatore in entrambe le codifiche.",
        "Left out: {spans} with the same coder's name in both codings.",
    ),
    "not_blind": (
        "Almeno due codifiche partono dai suggerimenti del modello: se i codificatori li hanno "
        "visti, l'accordo è più alto che in una codifica alla cieca.",
        "At least two codings start from the model's suggestions: if the coders saw them, "
        "agreement is higher than blind coding would give.",
    ),
    "model_person": (
        "Modello contro persona: in {name}, il suggerimento coincide con l'etichetta finale per "
        "{same} su {count} stralci controllati ({share}).",
        "Model against person: in {name}, the suggestion equals the final label for {same} of "
        "{count} checked spans ({share}).",
    ),
    "model_person_note": (
        "Questa quota non è un accordo tra codificatori: la persona ha visto il suggerimento, e "
        "può avere scelto quali stralci controllare.",
        "This share is no agreement between coders: the person saw the suggestion, and may have "
        "chosen which spans to check.",
    ),
}
# The fields that the readers add have English names in either language.
_ITALIAN_FIELDS = {
    "question": "domanda",
    "respondent": "rispondente",
    "speaker": "parlante",
    "themes": "temi",
}
_NAME_LENGTH = 80  # characters of a group's name in a sentence; a question can be a paragraph


class Phrases:
    def __init__(self, language: str) -> None:
        self.language = language

    def __call__(self, key: str, /, **facts: object) -> str:
        if facts.get("count") == 1 and f"{key}_one" in _PHRASES:
            key += "_one"
        written = {name: shown(value, language=self.language) for name, value in facts.items()}
        return _PHRASES[key][self.language != "it"].format(**written)

    def quoted(self, name: str) -> str:
        return self("quoted", name=name[:_NAME_LENGTH] + "…" * (len(name) > _NAME_LENGTH))

    def column(self, name: str) -> str:
        """Of a column, or of several crossed."""
        names = _ITALIAN_FIELDS if self.language == "it" else {}
        return "+".join(names.get(part, part) for part in name.split("+"))

    def quoted_column(self, name: str) -> str:
        return self.quoted(self.column(name))

    def listed(self, items: list[str], most: int = 4) -> str:
        if len(items) > most:
            items = [*items[:most], self("others", count=len(items) - most)]
        return self("and").join(filter(None, [", ".join(items[:-1]), items[-1]]))

    def sizes(self, sizes: tuple[int, int, int]) -> str:
        units = zip(("respondents", "answers", "spans"), sizes, strict=True)
        return ", ".join(self(unit, count=count) for unit, count in units)

    def interval(self, low: float | None, high: float | None) -> str:
        return "" if low is None or low != low else self("interval", low=low, high=high)

    def p(self, p: float) -> str:
        written = shown(Probability(p), language=self.language)
        return f"p\u00a0{written}" if written.startswith("<") else f"p\u00a0=\u00a0{written}"
