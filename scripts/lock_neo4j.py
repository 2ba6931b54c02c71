"""Write `graph/server/neo4j.lock`: every jar of the embedded server, in class-path order.

Run it with Maven on the path after changing a version below: `python scripts/lock_neo4j.py`.
"""

import subprocess
from hashlib import sha256
from os import pathsep
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

from packageurl import PackageURL

NEO4J = "5.26.30"
BROWSER = "5.24.0"
LOCK = Path(__file__).parent.parent / "graph" / "server" / "neo4j.lock"
POM = f"""
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>corder</groupId><artifactId>server</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{NEO4J}</version>
    </dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId>
      <version>{BROWSER}</version>
    </dependency>
  </dependencies>
</project>
"""


def resolve(folder: Path, repository: Path) -> list[Path]:
    (folder / "pom.xml").write_text(POM.strip(), encoding="utf-8")
    options = [
        "-DincludeScope=runtime",
        "-Dmdep.outputFile=jars",
        f"-Dmaven.repo.local={repository}",
    ]
    maven = [which("mvn") or "mvn", "--quiet", "--batch-mode", "--strict-checksums"]
    subprocess.run([*maven, "dependency:build-classpath", *options], cwd=folder, check=True)
    return [Path(jar) for jar in (folder / "jars").read_text(encoding="utf-8").split(pathsep)]


def package_url(jar: Path) -> str:
    """From a path of the form GROUP/ARTIFACT/VERSION/ARTIFACT-VERSION[-CLASSIFIER].jar."""
    *group, artifact, version = jar.parent.parts
    classifier = jar.stem.removeprefix(f"{artifact}-{version}").removeprefix("-")
    qualifiers = {"classifier": classifier} if classifier else {}
    return PackageURL("maven", ".".join(group), artifact, version, qualifiers).to_string()


def main() -> None:
    with TemporaryDirectory() as folder:
        repository = Path(folder).resolve() / "repository"
        lines = [
            f"{package_url(jar.relative_to(repository))} {sha256(jar.read_bytes()).hexdigest()}\n"
            for jar in resolve(Path(folder), repository)
        ]
    LOCK.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
