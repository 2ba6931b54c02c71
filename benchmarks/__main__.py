"""python -m benchmarks [SITE_FOLDER...] [--only NAME...]

Each site is a folder of HTML pages with an index.html. Without one, a synthetic site is used.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import answers, comparisons, growth, publishing
from benchmarks.organisation import Organisation

ON_SITES = {
    "stack": comparisons.usual_stack,
    "edges": comparisons.text_to_edges,
    "publishing": publishing.publishing,
    "answers": answers.site_answers,
}
SYNTHETIC = {
    "scale": lambda: growth.scale(arguments.pages),
    "refresh": growth.refresh,
    "terms": growth.related_terms,
    "crowd": growth.crowded_page,
}

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("sites", nargs="*", type=Path)
parser.add_argument(
    "--only", nargs="+", choices=[*ON_SITES, *SYNTHETIC], default=[*ON_SITES, *SYNTHETIC]
)
parser.add_argument("--pages", nargs="+", type=int, default=[1_000, 10_000, 100_000])
arguments = parser.parse_args()

for name in arguments.only:
    if name in SYNTHETIC:
        print(name, flush=True)
        SYNTHETIC[name]()
        continue
    with TemporaryDirectory() as scratch:
        for site in arguments.sites or [Organisation().write(Path(scratch), 1_000)]:
            print(f"{name}: {site}", flush=True)
            ON_SITES[name](site.resolve())
