"""The codes under which the models see tags, labels and function words.

Trained models depend on the order of these lists: add at the end, or raise the model format.
"""


class Codes(dict[str, int]):
    """A small number for each listed value, and 0 for any other."""

    def __init__(self, listed: str) -> None:
        super().__init__((value, code) for code, value in enumerate(listed.split(), 1))

    def __missing__(self, value: str) -> int:
        return 0


TAG_CODES = Codes(
    "NN NNS NNP NNPS PRP PRP$ DT CD JJ JJR JJS RB IN TO CC POS VB VBD VBG VBN VBP VBZ MD WDT WP "
    "WRB RP UH PDT EX HYPH , . : `` '' -LRB- -RRB- SYM $ FW NFP"
)
DEP_CODES = Codes(
    "nsubj nsubjpass poss dobj dative pobj attr oprd appos conj compound nmod npadvmod ROOT amod "
    "det nummod prep relcl acl advcl ccomp xcomp pcomp advmod cc case punct aux mark agent dep "
    "acomp intj parataxis quantmod predet csubj"
)
ENTITY_CODES = Codes(
    "PERSON NORP ORG GPE LOC FAC PRODUCT WORK_OF_ART LAW EVENT LANGUAGE DATE TIME CARDINAL "
    "ORDINAL QUANTITY MONEY PERCENT"
)
FAMILY_CODES = Codes("i we you he she it they this that these those here there one")
DETERMINER_CODES = Codes(
    "the this that these those 's both such a an some any no each every all another which what"
)
WORD_CODES = Codes(
    "the a an this that these those of in on at to for with from by as about into like between "
    "and or but if because when where which who whose what how than so not n't no all some any "
    "each other such same own first last new more most many one 's is was are were be been has "
    'have had do it its his her their my our your i we you he she they , . ? : ; ( ) [ " - — '
    "there then just also including"
)
