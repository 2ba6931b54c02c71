"""Where a project keeps its files."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from corder.base.files import FilePath, expanded, user_path

_OWNER_ONLY = 0o700


@dataclass(frozen=True)
class Project:
    folder: Path

    @property
    def settings_file(self) -> Path:
        return self.folder / "corder.toml"

    @property
    def curation_file(self) -> Path:
        return self.folder / "curation.toml"

    @property
    def home(self) -> Path:
        """The workspace: everything in it is ours, and nothing outside it is."""
        return self.folder / ".corder"

    def make_home(self) -> Path:
        """Create the workspace, closed to other users and to version control."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self.home.mkdir(mode=_OWNER_ONLY, exist_ok=True)
        # One that was copied, restored or mounted may be open. Only its owner can mend that.
        with suppress(OSError):
            self.home.chmod(_OWNER_ONLY)
            if not (self.home / ".gitignore").exists():
                (self.home / ".gitignore").write_text("*\n", encoding="utf-8")
        return self.home

    def resolve(self, path: str) -> Path:
        """A path as `corder.toml` gives it: relative to that file."""
        return self.folder / expanded(path)

    def recorded(self, path: FilePath) -> str:
        """A path for `corder.toml`: relative if it is inside, so that the folder can move."""
        whole = user_path(path)
        inside = whole.is_relative_to(self.folder)
        return (whole.relative_to(self.folder) if inside else whole).as_posix()

    def outputs(self) -> list[Path]:
        """The reports and exports that we wrote, which a folder source must not read back."""
        record = self.home / "outputs"
        return list(map(Path, record.read_text("utf-8").splitlines())) if record.exists() else []

    def note_output(self, path: Path) -> None:
        if path.resolve() not in self.outputs():
            with (self.make_home() / "outputs").open("a", encoding="utf-8") as record:
                record.write(f"{path.resolve()}\n")
