"""The past tenses and participles that spelling rules cannot undo."""

import re

_FORMS = """
    arise arose arisen, awake awoke awoken, bear bore born borne, beat beaten, bend bent,
    bid bade bidden, bind bound, bite bit bitten, bleed bled, blow blew blown, break broke broken,
    breed bred, bring brought, build built, burn burnt, buy bought, catch caught,
    choose chose chosen, cling clung, come came, creep crept, deal dealt, dig dug, dive dove,
    do did done, draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, dwell dwelt,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled,
    fling flung, fly flew flown, forsake forsook forsaken, free freed, freeze froze frozen,
    get got gotten, give gave given, go went gone, grind ground, grow grew grown, hang hung,
    hear heard, hide hid hidden, hold held, keep kept, kneel knelt, know knew known, lay laid,
    lead led, lean leant, leap leapt, learn learnt, leave left, lend lent, lie lay lain, light lit,
    lose lost, make made, mean meant, meet met, mow mown, pay paid, plead pled, prove proven,
    ride rode ridden, ring rang rung, rise rose risen, run ran, say said, see saw seen, seek sought,
    sell sold, send sent, sew sewn, shake shook shaken, shed shed, shine shone, shoot shot,
    show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, slay slew slain,
    sleep slept, slide slid, sling slung, smell smelt, sow sown, speak spoke spoken, speed sped,
    spell spelt, spend spent, spill spilt, spin spun, spit spat, spoil spoilt, spring sprang sprung,
    stand stood, steal stole stolen, stick stuck, sting stung, stink stank stunk, stride strode,
    strike struck stricken, string strung, strive strove striven, swear swore sworn, sweep swept,
    swell swollen, swim swam swum, swing swung, take took taken, teach taught, tear tore torn,
    tell told, think thought, throw threw thrown, tread trod trodden, wake woke woken,
    wear wore worn, weave wove woven, wed wed, weep wept, win won, wind wound, wring wrung,
    write wrote written
"""
_INFINITIVES = {form: verb for verb, *forms in map(str.split, _FORMS.split(",")) for form in forms}
_PREFIX = "be|for|fore|inter|mis|out|over|par|re|un|under|up|with"
_PAST = re.compile(f"({_PREFIX}|)({'|'.join(_INFINITIVES)})")


def known_infinitive(past: str) -> str | None:
    """For a verb in lower case: `withdrew` gives `withdraw`. None leaves it to other rules."""
    found = _PAST.fullmatch(past)
    return found[1] + _INFINITIVES[found[2]] if found else None
