"""A small random site that keeps changing, with variants, a template and copies."""

PEOPLE = [
    *("Ida Norvell", "Norvell, Ida", "I. Norvell", "Tomas Brekke", "Brekke", "Priya Raman"),
    *("Maria Velkor", "Mario Velkor", "M. Velkor", "Zoë Brändel", "Zoe Brandel", "Wen Okafor"),
    *("Lucia Ferrante", "Dr. Jonas Eklund", "Amara Diallo", "Karim El-Masri", "Samuel J. Osei"),
]
THINGS = [
    *(
        "ocean acidification",
        "sonar mapping",
        "machine learning",
        "kelp forests",
        "larval dispersal",
    ),
    *("high-performance computing (HPC)", "HPC", "the University of Kestel", "Project Tern 2"),
    *("the Norby Institute of Marine Biology (NIMB)", "NIMB"),
]
SENTENCES = [
    "{a} works on {x} with {b}.",
    "Last spring {a} gave a talk about {x} and {y}.",
    "The study of {x} was led by {a}, who thanked {b}.",
    "Questions on {x} should go to {a}.",
]


class RandomSite:
    def __init__(self, folder, rng, pages):
        self.folder, self._rng, self._made = folder, rng, 0
        folder.mkdir()
        for _ in range(pages):
            self._add()

    def change(self, times):
        for _ in range(times):
            page = self._rng.choice(sorted(self.folder.iterdir()))
            action = self._rng.choice(["add", "edit", "edit", "delete", "copy"])
            if action == "add":
                self._add()
            elif action == "edit":
                page.write_text(self._page(), encoding="utf-8")
            elif action == "delete":
                page.unlink()
            else:
                self._add().write_bytes(page.read_bytes())

    def _add(self):
        self._made += 1
        page = self.folder / f"{self._made}.html"
        page.write_text(self._page(), encoding="utf-8")
        return page

    def _page(self):
        rng = self._rng
        sections = "".join(
            f"<h2>Part {rng.randrange(10**6)}</h2><p>{self._sentence()} {self._sentence()}</p>"
            for _ in range(rng.randint(1, 3))
        )
        title = rng.choice([*PEOPLE[:6], *(f"Note {n}" for n in range(12))])
        footer = "<p>Kept by Oskar Lindqvist</p>" if rng.random() < 0.4 else ""
        dated = (
            f'<meta property="article:published_time" content="{rng.randint(2019, 2025)}-03-01">'
        )
        return f'<meta charset="utf-8">{dated}<h1>{title}</h1>{sections}{footer}'

    def _sentence(self):
        (a, b), (x, y) = self._rng.sample(PEOPLE, 2), self._rng.sample(THINGS, 2)
        return self._rng.choice(SENTENCES).format(a=a, b=b, x=x, y=y)
