"""Converting WordNet through NLTK, as a machine's first build does, beside reading the result.

python -m benchmarks.wordnet
"""

import os
import resource
import tempfile
import time

from pipelines.sources.wordnet.cache import load
from pipelines.sources.wordnet.install import obtain_wordnet


def main() -> None:
    location = obtain_wordnet()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        for label in ("first build", "later builds"):
            start = time.process_time()
            load(location)
            print(f"{label}: {time.process_time() - start:.1f} CPU s")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB")


if __name__ == "__main__":
    main()
