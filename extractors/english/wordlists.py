"""How a list is written, and the words in and around names: titles, designators and dates."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MONTHS = words(
    """january february march april may june july august september october november december"""
)
WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")

# Lower-case words inside names: Ludwig van Beethoven.
PARTICLES = words(
    """van von de der den del della des di da do dos du la le ten ter zu af bin ibn ben al el y upon
    &"""
)
NAME_POSSESSORS = words("people women men children king queen")  # People's Republic
NAME_SUFFIXES = words("jr. jr sr. sr i ii iii iv v vi vii viii ix x")

# An honorific says nothing of what its bearer is. A title does, so it is a phrase of its own.
HONORIFICS = words(
    """mr. mr mrs. mrs ms. ms mx. mx miss messrs. mme. mme mlle. madame madam monsieur herr frau sir
    dame dr. dr prof. rev. fr. hon. gov. sen. rep. pres. gen. col. maj. capt. lt. sgt. cpl. adm.
    cmdr. brig."""
)
TITLES = words(
    """president minister secretary chancellor premier senator governor mayor congressman
    congresswoman representative ambassador speaker chairman chairwoman director administrator
    commissioner councillor judge justice attorney sheriff inspector detective officer king queen
    emperor empress prince princess duke duchess archduke count countess earl baron baroness
    viscount marquis lord lady tsar czar sultan shah caliph pharaoh emir sheikh pope cardinal
    archbishop bishop patriarch reverend pastor rabbi imam ayatollah father mother brother sister
    uncle aunt professor doctor coach manager leader chief ceo general admiral marshal colonel major
    captain commander lieutenant sergeant corporal brigadier commodore"""
)
TITLE_MODIFIERS = words("prime vice deputy grand crown field rear foreign executive first")

# The last word of a name, or the one before its "of", often says what is named.
PLACE_DESIGNATORS = words(
    """street avenue road highway boulevard square park bridge station airport island islands isle
    river lake sea ocean bay gulf strait creek falls valley mountain mountains hill hills range
    desert forest peninsula coast beach canyon canal county province district region township city
    town village kingdom republic empire territory castle palace cathedral abbey temple tower hall
    stadium harbor harbour land"""
)
COMPANY_SUFFIXES = words("inc. inc ltd. ltd corp. corp co. llc plc gmbh holdings industries")
GROUP_DESIGNATORS = COMPANY_SUFFIXES | words(
    """university college school academy institute institution company corporation
    group bank airlines airways motors records press party league association society
    union federation council committee commission assembly congress parliament senate court agency
    department ministry bureau office foundation organization organisation club team band orchestra
    army navy force corps regiment battalion brigade division hospital museum board authority f.c.
    fc studios entertainment"""
)
EVENT_DESIGNATORS = words(
    """war battle siege revolution rebellion festival championship championships cup olympics games
    tournament conference election crisis massacre expedition"""
)
THING_DESIGNATORS = words("award awards prize medal trophy act treaty code theorem")
DESIGNATORS = PLACE_DESIGNATORS | GROUP_DESIGNATORS | EVENT_DESIGNATORS | THING_DESIGNATORS

# Words that give away the gender of the name that they stand by.
MASCULINE_WORDS = words(
    """mr. mr sir herr monsieur lord king emperor prince duke archduke count earl baron viscount
    tsar sultan pope father brother son husband uncle nephew grandson grandfather boyfriend stepson
    stepfather half-brother son-in-law brother-in-law father-in-law"""
)
FEMININE_WORDS = words(
    """mrs. mrs ms. ms miss mme. mme mlle. madame madam frau dame lady queen empress princess
    duchess countess baroness mother sister daughter wife aunt niece granddaughter grandmother
    girlfriend stepdaughter stepmother half-sister daughter-in-law sister-in-law mother-in-law widow
    mistress fiancée actress heroine"""
)
