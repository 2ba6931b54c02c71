"""corder beside its peers, each pair on the same input."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import PEERS, corder, measure, peer_python, project, report, serving, stages
from corder.base.downloads import cache_folder, spacy_model
from corder.base.progress import Progress


def usual_stack(site: Path) -> None:
    """From a URL to a queryable graph. Each side gets a new, empty server."""
    python = peer_python("usual", "scrapy", "trafilatura", "spacy<3.9", "neo4j", "neo4j-rust-ext")
    with serving(site) as url:
        with project() as network:
            os.environ["NEO4J_PASSWORD"] = network.db.password()
            bolt, model = network.db.status().bolt, spacy_model(Progress())
            usual = measure(python, PEERS / "usual_stack.py", url, model, bolt)
            report("  usual stack", seconds=usual.seconds, MB=usual.megabytes, steps=usual.output)
        for label, server_up in (("server up", True), ("cold start", False)):
            with project(server_up) as network:
                ours = corder(network, "build", url)
                ratio = usual.seconds / ours.seconds
                report(f"  corder, {label}", seconds=ours.seconds, MB=ours.megabytes, ratio=ratio)
                report("    stages", documents=network.status().documents, **stages(network))


def text_to_edges(site: Path) -> None:
    """Words per CPU second. All get the text that corder keeps of the site's pages."""
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "NLTK_DATA": str(_nltk_data())}
    with TemporaryDirectory() as scratch:
        text = Path(scratch, "text.jsonl")
        ours = (sys.executable, PEERS / "corder_stage.py")
        seconds, edges, words = _printed(*ours, site, Path(scratch, "html"), text)
        report("  corder, from HTML", words=int(words), rate=words / seconds, edges=int(edges))
        seconds, edges, _ = _printed(*ours, text, Path(scratch, "text"))
        report("  corder, from text", rate=words / seconds, edges=int(edges))
        graphrag = peer_python("graphrag", "graphrag==3.3.0")
        implicit = peer_python("iwn", "implicit-word-network==0.1.0", "spacy<3.9")
        for name, command in {
            "GraphRAG": (graphrag, PEERS / "graphrag_stage.py", text),
            "implicit-word-network": (
                *(implicit, PEERS / "implicit_network_stage.py"),
                *(text, spacy_model(Progress())),
            ),
        }.items():
            theirs, edges = _printed(*command)
            report(f"  {name}", rate=words / theirs, edges=int(edges), ratio=theirs / seconds)


def _printed(*command: object) -> list[float]:
    return list(map(float, measure(*command).output.strip().splitlines()[-1].split()))


def _nltk_data() -> Path:
    home = cache_folder() / "benchmarks" / "nltk"
    if not home.exists():
        create = ["micromamba", "create", "-qy", "--no-deps", "-c", "conda-forge", "-p", home]
        subprocess.run([*create, "nltk_data"], check=True)
    return home / "lib" / "nltk_data"
