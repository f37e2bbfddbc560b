"""Nouns and adjectives that the is-a and part-of patterns treat apart."""

import re

from extractors.english.wordlists import words

# Looked through in "a kind of fish".
KIND_NOUNS = words(
    """kind type sort form variety species subspecies genus breed class style brand genre category
    piece item article"""
)

# Nouns that fill a pattern without naming a class.
EMPTY_NOUNS = words(
    """other others one thing something anything everything someone some many most rest lot number
    part portion half majority example instance result way matter case fact kind type sort form
    variety range series set pair couple term name word time year today total amount percent reason
    cause aspect factor issue problem feature exception addition combination version variant
    variation consequence reference source subject topic success favorite favourite detail use
    effect difference change need necessity possibility choice option alternative % etc etc. none
    nothing first second third last same following basis focus key sign dozen hundred thousand
    million"""
)
PLACE_NOUNS = words(
    """city town village hamlet suburb state province county island municipality commune borough
    parish district region port republic kingdom canton prefecture neighborhood neighbourhood"""
)
# These name a class only with their complement: "body of water".
INCOMPLETE_NOUNS = words("body branch means mode head unit field member state")
COMPLETED_NOUNS = INCOMPLETE_NOUNS | words("work place system method school")
TIME_NOUNS = words("day week month morning evening night season century point")
# What a thing counts as in one sentence, and seldom what it is.
VAGUE_CLASSES = words(
    """member function condition requirement criterion challenge target area activity event item
    element component characteristic property parameter variable measure concern priority goal aim
    objective purpose benefit advantage disadvantage risk threat danger obstacle waste step move
    attempt effort response reaction outcome finding evidence proof indication indicator reminder
    symbol signal surprise shock blow boost failure mistake disaster tragedy disgrace shame joke
    victory win loss increase decrease rise fall decline reduction improvement development
    possession asset resource information data detail content context situation circumstance place
    location field sector level category class figure individual entity object stuff focus highlight
    attraction influence inspiration birthplace analog analogue equivalent counterpart substitute
    replacement follow-up sequel home scene question answer solution idea point claim charge
    allegation comment statement demand cost expense interest role position background participant
    guest attendee visitor fan friend supporter resident native graduate recipient victim suspect
    ally neighbor neighbour relative rival competitor opponent partner customer role staple
    derivative homolog homologue ortholog orthologue summary winner loser son daughter child father
    mother parent brother sister"""
)
# Adjectives that count or point, and so are no part of a term.
COUNTING_ADJECTIVES = words(
    "other such many several various numerous certain few more most multiple own same countless"
)
EVALUATIVE_ADJECTIVES = words(
    """several usual typical original special general principal popular similar particular regular
    traditional additional potential essential local basic specific primary ordinary real"""
)
CLASSIFYING_ADJECTIVE = re.compile(r"[a-z]{3,}(al|ic|ar|ary)$")

# Neither these nor the qualities are parts or wholes.
QUANTITIES = words(
    """lot rest number amount majority minority half quarter third percent percentage proportion
    portion part piece bit total sum remainder bulk couple pair dozen hundred thousand million
    series set group range variety kind type sort form one other most many none all share rate % mix
    mixture combination collection list line"""
)
QUALITIES = words(
    """size length width height depth weight mass volume area shape color colour age speed value
    cost price name title history origin nature use purpose role effect impact result cause case
    course end beginning start middle time day year period era date life death birth future state
    status level degree extent order structure power strength force success loss growth rise fall
    lack idea concept meaning sense term word example advantage benefit problem issue subject basis
    control design work study view focus scope scale style feature property characteristic right
    need reason way place site scene source target aim goal fate behalf aftermath wake nothing
    something anything everything following"""
)
# What a thing has or does without its being a part. These can be wholes.
BELONGINGS = words(
    """taste flavour flavor smell scent aroma odour odor texture sound tone noise temperature
    pressure diameter radius distance angle health wealth beauty help aid support advice care choice
    career reign rule failure defeat victory arrival departure return release removal approval
    discovery recovery collapse launch flight ride journey visit attack murder marriage behaviour
    behavior habit diet lifetime lifespan demand request wish desire belief opinion knowledge claim
    attempt effort sale output income profit budget economy policy strategy progress spread review
    copy development management movement treatment government establishment improvement replacement
    achievement involvement appointment agreement commitment employment environment father mother
    parent son daughter child brother sister wife husband widow cousin uncle aunt nephew niece
    grandson granddaughter ancestor descendant friend enemy owner founder creator inventor author
    writer producer maker designer predecessor successor"""
)
ABSTRACT_ENDINGS = (
    *("ness", "ity", "ism", "tion", "sion", "ence", "ance", "ency", "ancy", "ology", "acy"),
    *("ership", "onship", "orship", "anship", "hood"),
)
# "The building of the bridge" is an act, but these are things.
THINGS_IN_ING = words(
    """ceiling railing lining casing housing coating covering bearing rigging cladding plating
    wiring piping flooring roofing siding padding filling topping stuffing awning opening ending
    spring string"""
)
PEOPLE_GROUPS = words(
    """band team club committee council board crew family party group orchestra choir squad gang
    jury army tribe union parliament cabinet congregation staff troupe"""
)
# "A photograph of the bridge", "rows of houses", "the wreck of a ship": these are not its parts.
NOT_PARTS_OF = words(
    """picture photo photograph portrait painting drawing sketch diagram map plan model replica
    statue sculpture figure illustration micrograph scan print footage sample specimen pile heap
    stack row bunch cluster load cargo shipment supply batch box bag bottle cup glass can jar pack
    packet wreck wreckage ruin remains debris product equivalent counterpart precursor derivative
    homolog homologue ortholog orthologue inhibitor activator regulator marker substrate home
    habitat nest prey food property possession location position vicinity midst north south east
    west northeast northwest southeast southwest left outside path route track course wake world
    tie link connection contact access target weapon"""
)
# Where on a thing: true of nearly anything that has a shape.
REGIONS = words(
    """side top bottom edge surface centre center core base tip front back rear corner inside
    interior exterior underside border boundary margin periphery apex rim region zone layer segment
    section"""
)
# "In the hands of the rebels", "at the heart of the city"
FIGURATIVE_PARTS = words("hand heart eye face head heel nose arm")
