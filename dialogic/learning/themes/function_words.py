"""Italian words that carry grammar and no content."""

_KINDS = (
    # Articles and prepositions. An elided form, such as "dell'", is known by its apostrophe.
    "il lo la gli le un uno una di del dello della dei degli delle ad al allo alla ai agli alle da "
    "dal dallo dalla dai dagli dalle in nel nello nella nei negli nelle con col su sul sullo sulla "
    "sui sugli sulle per tra fra senza verso presso durante tramite attraverso sopra sotto",
    # Pronouns and determiners.
    "io tu lui lei noi voi loro esso essa essi esse mi ti si ci vi ne li me te se sé ce ve mio mia "
    "miei mie tuo tua tuoi tue suo sua suoi sue nostro nostra nostri nostre vostro vostra vostri "
    "vostre proprio propria propri proprie questo questa questi queste quello quella quelli quelle "
    "quel quei quegli ciò che chi cui quale quali qual cosa ogni qualche qualcosa qualcuno alcuni "
    "alcune altro altra altri altre tutto tutta tutti tutte stesso stessa stessi stesse tale tali",
    # Conjunctions and adverbs.
    "ed od oppure ma però perché perchè poiché quindi dunque allora anche pure come quando dove "
    "mentre così cioè infatti invece inoltre comunque non no sì più piu meno molto molta molti "
    "molte poco poca pochi poche po tanto tanta tanti tante troppo quanto già ancora sempre mai "
    "poi ora qui qua lì là solo soprattutto abbastanza forse magari né ecc",
    # Auxiliary and modal verbs.
    "essere sono sei siamo siete ero era eravamo erano fu sarà saranno sarei sarebbe sarebbero sia "
    "siano fosse fossero stato stata stati state essendo avere aver ho hai ha abbiamo avete hanno "
    "avevo aveva avevano avrà avrei avrebbe abbia avuto fare far fa faccio fanno fatto sto sta "
    "stanno viene vengono potere poter posso può puo possiamo possono possa potrei potrebbe "
    "potrebbero devo deve dobbiamo devono dovrebbe dovrebbero",
)
FUNCTION_WORDS = frozenset(" ".join(_KINDS).split())
