"""Nouns that name a part of something by their very meaning, by the kind of the whole."""

from extractors.english.noun_kinds import Kind
from extractors.english.wordlists import words

_OF_BODIES = words(
    """head face eye ear nose mouth lip tongue tooth jaw neck throat shoulder arm hand finger leg
    knee foot toe limb chest breast belly abdomen skin hair fur coat tail wing beak bill feather
    plumage claw paw hoof horn antler tusk fang fin gill scale shell snout muzzle whisker mane crest
    pouch trunk antenna tentacle heart brain lung liver kidney stomach bone skull spine skeleton
    muscle nerve organ gland cell nucleus membrane wall lining cortex lobe tissue"""
)
_OF_PLANTS = words(
    """root stem stalk trunk branch twig bark leaf needle thorn bud flower petal fruit berry seed
    pod cone husk peel rind skin flesh pulp kernel sap wood crown foliage"""
)
_OF_ARTIFACTS = words(
    """roof wall floor ceiling door window gate entrance exit lobby hall room bedroom bathroom
    kitchen basement cellar attic balcony porch stair staircase elevator lift chimney tower dome
    spire steeple facade nave aisle altar column pillar arch beam courtyard garden garage wing
    storey runway terminal platform lane span deck hull keel bow stern mast sail rudder cabin
    cockpit fuselage nose tail propeller rotor engine motor turbine wheel tyre tire axle brake gear
    gearbox clutch pedal seat windshield windscreen bumper hood bonnet boot trunk headlight chassis
    tank exhaust cylinder piston valve pump pipe hose nozzle carriage compartment turret barrel
    trigger blade handle hilt shaft grip lid cap cover frame panel leg arm drawer shelf hinge lock
    knob lever switch button key keyboard screen display monitor processor memory chip battery
    circuit sensor camera lens antenna speaker microphone cable port drive disk string neck bell
    mouthpiece reed sleeve collar pocket hem heel sole strap buckle zipper warhead reactor generator
    filter"""
)
_OF_PLACES = words(
    """coast coastline shore bank mouth summit peak slope crater valley beach harbor harbour port
    capital district suburb neighborhood neighbourhood outskirts street province county atmosphere
    crust mantle core pole hemisphere ring"""
)
_OF_MOLECULES = words(
    """atom electron proton neutron nucleus molecule residue subunit domain motif terminus chain
    helix loop exon intron promoter codon"""
)
_OF_MESSAGES = words(
    """chapter page paragraph sentence clause preface foreword appendix index cover headline
    footnote verse stanza chorus lyric melody track episode soundtrack plot ending section"""
)
_OF_GROUPS = words(
    """branch wing division department subsidiary faculty committee subcommittee board chamber
    faction battalion regiment brigade squadron"""
)
_OF_EVENTS = words("round stage phase final semifinal semi-final quarterfinal inning lap finale")

PARTS_BY_WHOLE = (
    (Kind.PERSON | Kind.ANIMAL | Kind.BODY, _OF_BODIES),
    (Kind.PLANT | Kind.FOOD, _OF_PLANTS),
    (Kind.ARTIFACT, _OF_ARTIFACTS),
    (Kind.PLACE | Kind.NATURE, _OF_PLACES),
    (Kind.SUBSTANCE | Kind.BODY, _OF_MOLECULES),
    (Kind.MESSAGE, _OF_MESSAGES),
    (Kind.GROUP, _OF_GROUPS),
    (Kind.EVENT, _OF_EVENTS),
)
