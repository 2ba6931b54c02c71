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
    def suppression_file(self) -> Path:
        """Who is forgotten. It is outside the workspace, since users delete that to start anew."""
        return self.folder / ".forgotten" / "suppression.toml"

    @property
    def home(self) -> Path:
        """The workspace: everything in it is ours."""
        return self.folder / ".corder"

    def make_home(self) -> Path:
        return make_private(self.home)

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

    def drop_deleted_outputs(self) -> None:
        """Keep only the paths that still exist. That of a profile holds a person's name."""
        if paths := self.outputs():
            lines = (f"{path}\n" for path in paths if path.exists())
            (self.home / "outputs").write_text("".join(lines), encoding="utf-8")

    def note_output(self, path: Path) -> None:
        if path.resolve() not in self.outputs():
            with (self.make_home() / "outputs").open("a", encoding="utf-8") as record:
                record.write(f"{path.resolve()}\n")


def make_private(folder: Path) -> Path:
    """The folder, created if need be, and closed to other users and to version control."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.mkdir(mode=_OWNER_ONLY, exist_ok=True)
    # One that was copied, restored or mounted may be open. Only its owner can mend that.
    with suppress(OSError):
        folder.chmod(_OWNER_ONLY)
        if not (folder / ".gitignore").exists():
            (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder
