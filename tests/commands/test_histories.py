"""Whole histories of a port under the real git."""

import random
import re
import shutil
from pathlib import Path

import pytest

from tests.commands.porting import CONFIG, edit, make_project, text, unit
from tests.translating import RUNTIME, make_tree, read_tree


class Team:
    def __init__(self, cli, git, monkeypatch):
        self.cli, self.git, self.monkeypatch = cli, git, monkeypatch

    def commit(self):
        """Do what the sync hook asks, and commit what git tracks."""
        if self.cli("translate --fail-on-change").status:
            self.git("add", "port")
            done = self.cli("translate --fail-on-change")
            assert done.status == 0, done.err
        self.git("commit", "-qam", "Work", "--allow-empty")

    def unmerged(self):
        return self.git("diff", "--name-only", "--diff-filter=U").split()

    def move_to_clone(self, *settings):
        clone = Path.cwd().with_name(f"{Path.cwd().name}_")
        self.git("clone", "-q", *settings, ".", clone)
        self.monkeypatch.chdir(clone)
        done = self.cli("translate --check")
        assert done.status == 0, done.err

    def branch(self, first, second):
        """Commit one piece of work on the branch `other`, and one here."""
        self.git("switch", "-qC", "other")
        first()
        self.commit()
        self.git("switch", "-q", "-")
        second()
        self.commit()


def assert_is_ported_with_the_edit(name):
    expected = text(f"src/{name}.cu").replace("cuda", "hip").replace("top", "mine")
    assert text(f"port/{name}.hip").replace(RUNTIME, "") == expected


@pytest.fixture
def team(here, cli, git, monkeypatch):
    make_project(here, {"src/main.cu": "int main() {}\n", "src/notes.txt": "one\n\ntwo\n"})
    git("add", ".")
    team = Team(cli, git, monkeypatch)
    team.commit()
    edit("port/a.hip", "// top", "// mine")
    team.commit()
    return team


def test_branches_that_change_different_sources_merge_into_a_current_port(team):
    team.branch(lambda: edit("src/a.cu", "last_a = 1", "last_a = 2"), lambda: edit("src/b.cu", "= 1", "= 3"))
    team.git("merge", "other")
    assert team.cli("translate --fail-on-change").status == 0
    team.move_to_clone()
    assert ("// mine" in text("port/a.hip"), "last_a = 2" in text("port/a.hip")) == (True, True)


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_translating_settles_the_list_of_sources_that_two_branches_added_to(team, style, is_edited):
    def add(name):
        make_tree(Path("src"), {f"{name}.cu": unit(name)})
        team.git("add", "src")

    if is_edited:
        edit("port/CMakeLists.txt", "# Written", "# Mine. Written")
        team.commit()
    team.branch(lambda: add("c"), lambda: add("d"))
    team.git("-c", f"merge.conflictStyle={style}", "merge", "other", check=False)
    assert team.unmerged() == ["port/CMakeLists.txt"]
    assert team.cli("translate").status == 0
    assert text("port/CMakeLists.txt").endswith(
        "17)\n\nadd_executable(src main.hip a.hip b.hip c.hip d.hip)\n"
    )
    assert ("# Mine" in text("port/CMakeLists.txt")) == is_edited


@pytest.mark.parametrize("command", ["merge", "rebase"])
@pytest.mark.parametrize("settled", ["2", "3", "5"])
def test_a_conflict_in_a_source_is_settled_only_there(team, command, settled):
    team.branch(*(lambda n=n: edit("src/a.cu", "last_a = 1", f"last_a = {n}") for n in (2, 3)))
    team.git(command, "other", check=False)
    assert team.unmerged() == ["port/a.hip", "src/a.cu"]
    Path("src/a.cu").write_text(unit("a").replace("last_a = 1", f"last_a = {settled}"))
    assert team.cli("translate").status == 0
    assert_is_ported_with_the_edit("a")


def test_translating_before_the_source_is_settled_fails_and_does_no_harm(team):
    team.branch(*(lambda n=n: edit("src/a.cu", "last_a = 1", f"last_a = {n}") for n in (2, 3)))
    team.git("merge", "other", check=False)
    assert team.cli("translate").status == 1
    Path("src/a.cu").write_text(unit("a"))
    assert team.cli("translate").status == 0
    assert_is_ported_with_the_edit("a")


def test_a_conflict_between_hand_edits_fails_until_it_is_settled(team):
    team.branch(lambda: edit("port/a.hip", "mine", "hers"), lambda: edit("port/a.hip", "mine", "his"))
    team.git("merge", "other", check=False)
    for command in ("translate", "translate --check"):
        done = team.cli(command)
        assert (done.status, "port/a.hip:1:1: error[UC010]" in done.err) == (1, True)
    team.git("checkout", "--theirs", "port/a.hip")
    assert (team.cli("translate").status, "hers" in text("port/a.hip")) == (0, True)


def test_a_rename_on_one_branch_meets_a_change_on_the_other(team):
    team.branch(
        lambda: team.git("mv", "src/a.cu", "src/c.cu"), lambda: edit("src/a.cu", "last_a = 1", "last_a = 2")
    )
    team.git("merge", "other", check=False)
    team.commit()
    team.move_to_clone()
    assert_is_ported_with_the_edit("c")
    assert list(Path("port").rglob("a.hip*")) == []


def test_a_clone_with_other_line_endings_merges_and_pushes_only_its_change(team):
    edit("port/notes.txt", "one", "ONE")
    team.commit()
    team.move_to_clone("-c", "core.autocrlf=true")
    assert (team.cli("translate --fail-on-change").status, team.git("diff")) == (0, "")
    edit("src/a.cu", "last_a = 1", "last_a = 2")
    edit("src/notes.txt", "two", "TWO")
    team.commit()
    assert Path("port/notes.txt").read_bytes() == b"ONE\r\n\r\nTWO\r\n"
    assert re.findall(r"\n\+(?!\+)(.*)", team.git("show", "port/a.hip")) == ["int last_a = 2;"]
    team.move_to_clone("-c", "core.autocrlf=false")


def test_the_hook_takes_a_scratch_file_back_out_of_the_port(team):
    make_tree(Path("src"), {"scratch.cu": unit("scratch")})
    team.cli("translate")
    assert "scratch.hip" in text("port/CMakeLists.txt")
    team.commit()
    team.move_to_clone()
    assert "scratch" not in team.git("ls-files") + text("port/CMakeLists.txt")


def test_the_hook_stops_a_commit_that_would_lack_a_new_file(team):
    make_tree(Path("src"), {"c.cu": unit("c")})
    team.git("add", "src")
    team.cli("translate")
    done = team.cli("translate --fail-on-change")
    assert (done.status, "port/c.hip is not added to git" in done.err) == (1, True)


def test_the_hook_stops_a_commit_of_a_port_whose_file_git_ignores(team):
    make_tree(Path(), {".gitignore": "*.dat\n", "src/input.dat": "1 2 3\n"})
    team.git("add", "--force", "src")
    team.cli("translate")
    team.git("add", "port")
    done = team.cli("translate --fail-on-change")
    assert (done.status, "port/input.dat is ignored by git" in done.err) == (1, True)


@pytest.mark.parametrize(("staged", "lacking"), [("port", "src/a.cu"), ("src", "a.hip.record")])
def test_the_hook_stops_a_commit_of_half_a_change(team, monkeypatch, staged, lacking):
    edit("src/a.cu", "last_a = 1", "last_a = 2")
    team.cli("translate")
    team.git("add", staged)
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    done = team.cli("translate --fail-on-change")
    assert (done.status, f"{lacking} has changes that are not staged" in done.err) == (1, True)


def test_the_hook_serves_a_project_that_git_does_not_track_yet(here, cli, git):
    make_project(here)
    assert [cli("translate --fail-on-change").status for _ in range(2)] == [1, 0]
    assert (here / "port/a.hip").exists()


def test_a_generated_project_keeps_its_name_in_a_clone_of_another_name(here, cli, git, monkeypatch):
    make_tree(here, {"uncuda.toml": 'output = "port"\n', "main.cu": "int main() {}\n"})
    git("add", ".")
    team = Team(cli, git, monkeypatch)
    team.commit()
    edit("port/CMakeLists.txt", "# Written by uncuda", "# Ours")
    team.commit()
    team.move_to_clone()
    assert "project(project " in text("port/CMakeLists.txt")


class Member:
    """Makes random changes. `notes` says which lines of which source's port have been edited by hand."""

    SLOTS = 6

    def __init__(self, team, chance):
        self.team, self.chance, self.notes, self.count = team, chance, set(), 0

    def add(self, side):
        self.count += 1
        key = f"{side}{self.count}"
        slots = "".join(f"int {key}_{n} = 0;\n\n// {key} note {n}\n\n" for n in range(self.SLOTS))
        make_tree(Path("src"), {f"{key}.cu": f"void {key}() {{ cudaFree(0); }}\n\n{slots}"})
        self.team.git("add", f"src/{key}.cu")

    def work(self, side):
        """Each side has sources of its own, and half of the lines of a shared one."""
        for _ in range(self.chance.randint(1, 3)):
            tracked = self.team.git("ls-files", f"src/{side}*", "src/shared*").split()
            source = Path(self.chance.choice(tracked))
            key = re.match(r"void (\w+)", text(source))[1]
            slot = self.chance.randrange(side == "right", self.SLOTS, 2)
            is_own = key.startswith(side)
            match self.chance.choice(
                ["change", "change", "edit", "edit", "add", "rename", "delete", "scratch"]
            ):
                case "change":
                    old = re.search(rf"{key}_{slot} = \d+", text(source))[0]
                    edit(source, old, f"{key}_{slot} = {self.chance.randrange(1000)}")
                case "edit" if (note := f"{key} note {slot}") not in self.notes:
                    edit(Path("port", source.name).with_suffix(".hip"), note, f"{note}, by hand")
                    self.notes.add(note)
                case "add":
                    self.add(side)
                case "rename" if is_own:
                    self.count += 1
                    self.team.git("mv", source, f"src/{side}_moved{self.count}.cu")
                case "delete" if is_own and not any(note.startswith(f"{key} ") for note in self.notes):
                    self.team.git("rm", "-q", source)
                case "scratch":
                    make_tree(Path("src"), {"scratch.cu": unit("scratch")})
            self.team.commit()

    def expected(self):
        def ported(source):
            lines = text(source).replace("cudaFree", "hipFree").splitlines()
            return RUNTIME + "".join(f"{line}{', by hand' * (line[3:] in self.notes)}\n" for line in lines)

        return {f"{source.stem}.hip": ported(source) for source in Path("src").glob("*.cu")}


@pytest.mark.parametrize("seed", range(6))
def test_a_random_history_keeps_every_edit_and_every_clone_current(here, cli, git, monkeypatch, seed):
    team, chance = Team(cli, git, monkeypatch), random.Random(seed)
    member = Member(team, chance)
    make_tree(here, {"uncuda.toml": CONFIG})
    git("add", ".")
    for side in ("left", "right", "shared"):
        member.add(side)
    team.commit()
    for _ in range(3):
        team.branch(lambda: member.work("left"), lambda: member.work("right"))
        git("merge", "--no-commit", "other", check=False)
        assert set(team.unmerged()) <= {"port/CMakeLists.txt"}
        team.commit()
        team.move_to_clone("-c", f"core.autocrlf={chance.choice(['true', 'false', 'input'])}")
        assert {port.name: text(port) for port in Path("port").glob("*.hip")} == member.expected()
    edited = read_tree(Path("port"))
    shutil.rmtree("port")
    cli("translate")
    assert read_tree(Path("port")).keys() == edited.keys()
    assert git("diff", "port/.uncuda") == ""


def test_an_edit_meets_a_file_that_another_branch_renamed_and_edited(team):
    def rename():
        team.git("mv", "src/b.cu", "src/c.cu")
        team.commit()
        edit("port/c.hip", "last_b = 1", "last_b = 2")

    team.branch(rename, lambda: edit("port/b.hip", "// top", "// mine"))
    team.git("merge", "other")
    assert team.cli("translate --check").status == 0
    assert ("// mine" in text("port/c.hip"), "last_b = 2" in text("port/c.hip")) == (True, True)


@pytest.mark.parametrize("name", "ab")
def test_a_file_that_git_restores_without_its_record_is_brought_up_to_date(team, name):
    edit(f"src/{name}.cu", f"last_{name} = 1", f"last_{name} = 2")
    team.cli("translate")
    current = text(f"port/{name}.hip")
    team.git("restore", f"port/{name}.hip")
    assert [team.cli(command).status for command in ("translate --check", "translate")] == [1, 0]
    assert text(f"port/{name}.hip") == current


@pytest.mark.parametrize("changes_more", [False, True])
def test_restoring_a_file_settles_its_conflict_only_if_nothing_else_is_lost(team, changes_more):
    edit("src/a.cu", "// top", "// theirs")
    edit("src/a.cu", "last_a = 1", f"last_a = {1 + changes_more}")
    assert team.cli("translate").status == 1
    team.git("restore", "port/a.hip")
    assert team.cli("translate").status == changes_more
    assert f"last_a = {1 + changes_more}" in text("port/a.hip")


def test_a_sparse_checkout_does_not_remove_the_port_of_what_it_leaves_out(team):
    team.git("sparse-checkout", "set", "--no-cone", "/*", "!/src/b.cu")
    done = team.cli("translate --fail-on-change")
    assert (done.status, "sparse checkout" in done.err, Path("port/b.hip").exists()) == (2, True, True)
