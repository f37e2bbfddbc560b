"""How much one request may hold, and the service keep. The client splits batches by these."""

BODY_BYTES = 8 * 2**20
PAIRS = 10_000  # written out, each with its two mentions
MENTIONS = 10_000
INDEX_PAIRS = 50_000  # among a document's mentions
MENTION_CHARACTERS = 1_000  # the local service reads no further into a mention, either
RESULTS = 200  # of a search, and facts in each relation of a term
TEXT_CHARACTERS = 200_000  # to resolve, unless the server is given another
SMALLEST_CHUNK = 50  # characters
DOCUMENT_CHARACTERS = 500_000  # of a text beside its mentions; the local service reads no further

# All that is known of a frequent word takes about 30 kB, and of a rare one almost nothing.
DEFAULT_CACHE_SIZE = 20_000
DEFAULT_QUEUE = 16  # texts that wait to be resolved
