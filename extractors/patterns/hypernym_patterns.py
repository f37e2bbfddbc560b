"""The is-a patterns: X is a Y. See `extractors.patterns.matching` for the notation.

They follow Hearst (1992) and the extensions collected for WebIsA and by Roller et al. (2018).
"""

from extractors.analyser.analysis import Determiner
from extractors.patterns.matching import ClassDefinition, Pattern, PhraseForm
from extractors.patterns.units import Marker


def _common(form: PhraseForm, *determiners: Determiner) -> bool:
    return not form.is_name and form.determiner in determiners


CLASSES: dict[str, ClassDefinition] = {
    "kinds": lambda f: (
        (f.plural or f.marker == Marker.KIND)
        and not f.is_name
        and f.determiner != Determiner.NEGATIVE
    ),
    "kinds_or_mass": "(<kinds> | <bare_noun>)",
    "others": lambda f: (
        f.marker == Marker.OTHER and _common(f, Determiner.NONE, Determiner.QUANTIFIER)
    ),
    "such_kinds": lambda f: f.marker == Marker.SUCH and not f.is_name,
    "kind_of": lambda f: f.marker == Marker.KIND,
    "example_of": lambda f: f.marker == Marker.EXAMPLE,
    "a_noun": lambda f: _common(f, Determiner.INDEFINITE) and f.marker != Marker.EXAMPLE,
    "the_noun": lambda f: _common(f, Determiner.DEFINITE, Determiner.POSSESSIVE) and not f.plural,
    "bare_noun": lambda f: _common(f, Determiner.NONE) and not f.plural and not f.marker,
    "bare_nouns": lambda f: _common(f, Determiner.NONE) and f.plural and not f.marker,
    "bare_name": lambda f: f.is_name and f.determiner == Determiner.NONE,
    "generic": lambda f: (
        f.marker == Marker.NONE
        and (f.is_name or _common(f, Determiner.NONE, Determiner.INDEFINITE))
    ),
    "title": lambda f: not f.is_name and not f.plural and f.determiner <= Determiner.INDEFINITE,
    "entry": "(<title> <bare_name> | <item>)",  # President Obama
    "list": "<entry> (<comma> <entry>){0,24} (<comma>? <and> <entry>)?",
    "subjects": "<generic> (<comma> <generic>){0,24} <comma>? and <generic>",
    # "countries in Europe such as France" is about countries.
    "where": "(<preposition> (<name> | <the_noun>) | of <bare_noun>)",
    "further_roles": "((<comma> <bare_noun>){0,6} <comma>? and <bare_noun>)?",
    "roles": "(<a_noun> | <bare_nouns>) <further_roles>",
    "definition": "<noun> <further_roles>",
    "subject": "<generic> ((<comma>? or | <comma> (known as | called)) <item> <comma>?)?",
    "may": "(may | might | can | could | will | would | should | must | have | has | tend to)",
    "among_others": (
        "(<comma>? (but <is>? not limited to | for (example | instance) | among <phrase>)"
        " <comma>?)? <stop>?"
    ),
    "aside_ends": "(?=<comma> | <stop> | <preposition> | <relative> | <participle>)",
}

# fmt: off
PATTERNS = (
    Pattern("such as", 0.7, "Y=<kinds> <where>? <comma>? such as <among_others> X=<list>",
            "such", "They grow fruits such as apples.", ("apple", "fruit")),
    Pattern("singular such as", 0.35, "Y=<bare_noun> <comma>? such as X=<list>", "such",
            "They sell furniture such as tables.", ("table", "furniture")),
    Pattern("such Y as", 0.75, "Y=<such_kinds> as X=<list>", "<such_kinds>",
            "He read such poets as Keats.", ("Keats", "poet")),
    Pattern("and other", 0.65, "X=<list> <comma>? <and> Y=<others>", "<others>",
            "Violins and other instruments were on sale.", ("violin", "instrument")),
    Pattern("including", 0.55, "Y=<kinds> <where>? <comma>? including <among_others> X=<list>",
            "including", "It borders several countries, including Spain.", ("Spain", "country")),
    Pattern("include", 0.55,
            "<clause> Y=<kinds> <where>? <may>? (include | included) <among_others> X=<list>",
            "include included", "Common crops include barley.", ("barley", "crop")),
    Pattern("include", 0.55,
            "Y=<kinds_or_mass> <where>? <comma>? (which | that | who) <may>?"
            " (include | includes | included) <among_others> X=<list>", "include includes included",
            "They keep birds, which can include geese.", ("goose", "bird")),
    Pattern("especially", 0.55,
            "Y=<kinds> <comma> (especially | particularly | notably | mainly | mostly) X=<list>",
            "especially particularly notably mainly mostly",
            "It eats insects, especially ants.", ("ant", "insect")),
    Pattern("for example", 0.5,
            "Y=<kinds> <comma> (e.g. | e.g | for (example | instance)) <comma>? X=<list>"
            " (?!<finite_verb>)", "e.g. e.g example instance",
            "It holds some metals, for example copper.", ("copper", "metal")),
    Pattern("examples are", 0.7, "<clause> Y=<example_of> (is | are) X=<list>", "<example_of>",
            "Examples of metals are tin and zinc.", ("zinc", "metal")),
    Pattern("examples are", 0.7, "<clause> Y=<kinds> <where>? (are | were) <stop> X=<list>",
            "are were", "The main crops are: rice and maize.", ("maize", "crop")),
    Pattern("example of", 0.7, "<clause> X=<generic> <is> Y=<example_of>", "<example_of>",
            "A kiwi is an example of a bird.", ("kiwi", "bird")),
    Pattern("like", 0.55, "Y=<kinds> <comma>? like X=<list>", "like",
            "They hunt in cities like Chicago.", ("Chicago", "city")),
    Pattern("other than", 0.4, "Y=<kinds> <comma>? (other than | except for?) X=<list>",
            "than except", "He speaks all the languages except Basque.", ("Basque", "language")),
    Pattern("like other", 0.8, "<boundary> (like | unlike | as with) Y=<others> <comma> X=<item>",
            "<others>", "Like other reptiles, turtles lay eggs.", ("turtle", "reptile")),
    Pattern("X, like other", 0.8, "<clause> X=<item> <comma> (like | unlike) Y=<others>",
            "like unlike", "Turtles, like other reptiles, lay eggs.", ("turtle", "reptile")),
    Pattern("called", 0.55, "Y=<a_noun> <comma>? (called | named | known as) X=<generic>",
            "called named known", "It makes a hormone called insulin.", ("insulin", "hormone")),
    Pattern("called", 0.55,
            "Y=<the_noun> (<comma> | <is>)? (called | named | codenamed | known as) X=<bare_name>",
            "called named codenamed known", "Our cache is called Heron.", ("Heron", "cache")),
    Pattern("kind of", 0.85, "<clause> X=<item> <is> Y=<kind_of>", "<kind_of>",
            "A trout is a kind of fish.", ("trout", "fish")),
    Pattern("is a", 0.7, "<clause> X=<subject> <is> Y=<roles>", "is was are were",
            "Barley is a cereal.", ("barley", "cereal")),
    Pattern("both are", 0.55, "<clause> X=<subjects> (are | were) (both | all)? Y=<bare_nouns>",
            "are were", "Whales and dolphins are mammals.", ("whale", "mammal")),
    Pattern("the X is a", 0.45, "<clause> X=<the_noun> is Y=<a_noun>", "is",
            "The oboe is a woodwind instrument.", ("oboe", "instrument")),
    Pattern("is the", 0.7, "<clause> X=<name> <is> Y=<the_noun>", "is was",
            "Lyon is the third largest city in France.", ("Lyon", "city")),
    Pattern("is the", 0.7,
            "<boundary> Y=<the_noun> is X=<bare_name> (?=<stop> | <comma> <relative>)",
            "is", "Our scheduler is Osprey.", ("Osprey", "scheduler")),
    Pattern("one of", 0.75, "<clause> X=<generic> (<is> | <comma>) (one of | among) Y=<kinds>",
            "one among", "Gold is one of the heaviest metals.", ("gold", "metal")),
    Pattern("which is a", 0.5, "X=<generic> <comma> (which | who) <is> Y=<roles>", "which who",
            "They met Olga Brandt, who was a chemist.", ("Olga Brandt", "chemist")),
    Pattern("apposition", 0.4, "X=<generic> <comma> Y=<a_noun> <aside_ends>", "",
            "Olga Brandt, a chemist, spoke first.", ("Olga Brandt", "chemist")),
    Pattern("definite apposition", 0.6,
            "X=<name> <comma> Y=<the_noun> (?=of | <comma> <finite_verb>)",
            "", "They met Olga Brandt, the mayor of Ulm.", ("Olga Brandt", "mayor")),
    Pattern("name in apposition", 0.7,
            "Y=<the_noun> <comma> X=<bare_name> (?=<comma> (<finite_verb> | <relative>) | <stop>)",
            "", "The architect, Olga Brandt, agreed.", ("Olga Brandt", "architect")),
    Pattern("title and name", 0.7, "Y=<title> X=<bare_name>", "",
            "They played works by the composer Bach.", ("Bach", "composer")),
    Pattern("place of", 0.8, "Y=<the_noun> of X=<bare_name>", "of",
            "They reached the city of Lyon.", ("Lyon", "city")),
    Pattern("first sentence", 0.9, "<is> (one of | any of)? Y=<definition>", "is was are were",
            "Ulm (pronounced oolm) is a city on the Danube.", ("Ulm", "city")),
)
# fmt: on
