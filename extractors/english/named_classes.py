"""Nouns for the kinds of thing that bear names, and words that only look like names."""

from extractors.english.wordlists import words

# Whatever is one of these has a name: in "Copper is a database", Copper is no metal.
ALWAYS_NAMED = words(
    """database datastore cache compiler interpreter scheduler gateway dashboard server proxy router
    firewall balancer microservice daemon backend frontend repository repo monorepo plugin app api
    sdk cli parser linter debugger crawler indexer orchestrator bot chatbot browser website webapp
    codebase codename dataset mainframe supercomputer company firm startup start-up corporation
    subsidiary retailer airline charity band album film movie novel magazine newspaper sitcom
    podcast town city village"""
)
# So has one of these, if it is "ours" or is called after something in nature: "Heron is a tool".
OFTEN_NAMED = words(
    """tool toolkit service system platform framework library package module program application
    software engine project team cluster queue broker warehouse pipeline job client machine network
    portal interface editor monitor tracker runner manager controller language protocol format model
    prototype robot printer ship boat vendor supplier customer brand initiative suite registry"""
)
# These stand before a name to say what it is: "the space shuttle Discovery", "oil giant BP".
BEFORE_NAMES = ALWAYS_NAMED | words(
    """group agency organization organisation party union club team side bank insurer lender
    manufacturer maker producer publisher broadcaster provider carrier operator supplier giant
    conglomerate chain brand label studio network channel station site service regulator watchdog
    consultancy utility venture affiliate outlet tabloid daily weekly journal paper publication book
    song single hit show series programme program drama comedy thriller documentary play musical
    opera poem game character ship vessel liner tanker ferry yacht submarine frigate destroyer
    cruiser battleship shuttle spacecraft satellite probe rover rocket engine software package tool
    platform framework library language protocol drug medication painkiller antibiotic vaccine
    hurricane cyclone typhoon storm planet moon asteroid comet constellation galaxy river island
    capital restaurant hotel festival genus miner brewer refiner developer distributor wholesaler
    grocer supermarket contractor brokerage think-tank thinktank multinational nonprofit outfit
    agent anchor chair star host icon family duo trio quartet"""
)
# These do so before a symbol too, given an article: "the kinase ERK2".
BEFORE_SYMBOLS = words(
    """gene oncogene protein glycoprotein enzyme kinase protease receptor ligand factor marker
    antigen antibody inhibitor activator coactivator repressor suppressor transporter chaperone
    hormone cytokine homolog homologue ortholog orthologue paralog isoform allele locus plasmid
    vector clone strain primer compound isotope standard format algorithm"""
)
# "Downtown Leeds" is a part of Leeds.
PORTIONS = words(
    """downtown uptown midtown upstate mainland inland offshore north south east west northeast
    northwest southeast southwest north-east north-west south-east south-west"""
)
# People as the source of something: "patient DNA", "donor HLA".
SOURCES = words("patient donor host recipient adult child infant parent human subject user client")
# Written as names, but nothing is an instance that bears them.
COMMON_ACRONYMS = words(
    """DNA RNA mRNA cDNA tRNA rRNA siRNA PCR RT-PCR ELISA MRI CT ECG EEG IgG IgM IgA IgE TV CD DVD
    PC CEO MP MPs GDP ID IQ UTC GMT al"""
)
# "The northern region of Italy" is not Italy, whereas "the Italian region of Umbria" is Umbria.
SUBDIVISIONS = words("region district province suburb port state neighborhood neighbourhood county")
