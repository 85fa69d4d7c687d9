"""English words that say nothing of a topic.

scikit-learn's list lacks the contractions, which are tokens here, and holds words such as
"interest", "bill" and "system".
"""

_KINDS = {
    "determiners": """a all an another any both each either enough every few least less many more
        most much neither no other others own same several some such that the these this those""",
    "pronouns": """anybody anyone anything everybody everyone everything he her hers herself him
        himself his i it its itself me my myself nobody none nothing our ours ourselves she somebody
        someone something their theirs them themselves they us we what whatever which whichever who
        whoever whom whose you your yours yourself yourselves""",
    "prepositions": """about above across after against along among amongst around as at before
        behind below beside besides between beyond by despite down due during except for from in
        into of off on onto out over per since than through throughout to toward towards under until
        up upon via with within without""",
    "conjunctions": """although and because but how if nor or so though unless when whenever where
        whereas whereby wherein wherever whether while why yet""",
    "verbs": """am are be became become becomes becoming been being can cannot could did do does
        doing done find found get give go had has have having is keep made may might must put see
        seem seemed seems shall should take was were will would""",
    "adverbs": """afterwards again almost alone already also always anyway anywhere back else
        elsewhere etc even ever everywhere formerly further hence here however indeed just meanwhile
        moreover mostly namely never nevertheless not now nowhere often once only otherwise perhaps
        please rather somehow sometimes somewhere still then there thereafter thereby therefore thus
        together too very well""",
    "counting": """one two three four five six seven eight nine ten eleven twelve twenty hundred
        first full third former last latter next whole""",
    "contractions": """aren't can't couldn't didn't doesn't don't hadn't hasn't haven't he'd he'll
        he's here's i'd i'll i'm i've isn't it'll it's let's mustn't she'd she'll she's shouldn't
        that's there's they'd they'll they're they've wasn't we'd we'll we're we've weren't what's
        where's who's won't wouldn't you'd you'll you're you've""",
}
ENGLISH = frozenset(" ".join(_KINDS.values()).split())
