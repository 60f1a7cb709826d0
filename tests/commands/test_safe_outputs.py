"""A run loses no file of the user's, and leaks none."""

from pathlib import Path

import pytest

from tests.commands.porting import edit, make_project, text, unit
from tests.translating import make_tree, read_tree


def holders(word, folder):
    return [path for path in Path(folder).rglob("*") if path.is_file() and word.encode() in path.read_bytes()]


@pytest.mark.parametrize("command", ["translate", "translate src --to hip -o port"])
@pytest.mark.parametrize("ignorer", [".gitignore", "src/.gitignore", ".git/info/exclude"])
def test_what_git_ignores_stays_out_of_the_port(here, cli, git, command, ignorer):
    secrets = dict.fromkeys(["src/.env", "src/keys.h", "src/private/a.txt"], "// PASSWORD\n")
    make_project(here, secrets | {ignorer: ".env\nkeys.h\nprivate/\n"})
    done = cli(command)
    assert (done.status, holders("PASSWORD", "port")) == (0, [])
    assert "left out, as ignored by git: src/.env, src/keys.h, src/private" in done.err


def test_an_ignored_file_or_folder_that_is_named_is_translated(here, cli, git):
    make_project(here, {".gitignore": "/src\n*.cu\n"})
    assert (
        cli("translate src --to hip -o one").status == cli("translate src/a.cu --to hip -o two").status == 0
    )
    assert ("hipFree" in text("one/b.hip"), "hipFree" in text("two/a.hip")) == (True, True)


def test_no_base_gives_away_a_named_file_that_git_ignores_with_its_output(here, cli, git):
    make_tree(here, {".gitignore": "secret.*\n", "secret.cu": "// PASSWORD\n"})
    assert cli("translate secret.cu --to hip -o secret.hip").status == 0
    assert holders("PASSWORD", ".uncuda") == []


def test_with_no_git_a_copy_has_no_second_name(here, cli):
    make_project(here, {"src/.env": "PASSWORD\n"})
    cli("translate")
    assert holders("PASSWORD", "port") == [Path("port/.env")]


def test_building_both_trees_disturbs_no_run(here, cli):
    make_project(here)
    cli("translate")
    for folder in ("src", "port"):
        code = b"\x7fELF\0" + folder.encode()
        make_tree(here / folder, {"a.o": code, "app": code, "liba.so": code, "a.d": f"a.o: {folder}\n"})
    before = read_tree(here / "port")
    assert (cli("translate").status, read_tree(here / "port")) == (0, before)


@pytest.mark.parametrize("arguments", ["src/a.cu -o a.hip", "src -o ."])
def test_a_file_of_the_users_is_replaced_only_by_force(here, cli, arguments):
    make_project(here, {"a.hip": "mine\n"})
    done = cli(f"translate --to hip {arguments}")
    assert (done.status, "a.hip:1:1: error[UC010]" in done.err, text("a.hip")) == (1, True, "mine\n")
    assert cli(f"translate --to hip {arguments} --force").status == 0
    assert ("hipFree" in text("a.hip"), text(".uncuda/replaced/a.hip.orig")) == (True, "mine\n")


def test_an_edit_in_a_lone_output_is_merged(here, cli):
    make_project(here)
    cli("translate src/a.cu --to hip -o a.hip")
    edit("a.hip", "// top", "// mine")
    edit("src/a.cu", "last_a = 1", "last_a = 2")
    assert cli("translate src/a.cu --to hip -o a.hip").status == 0
    assert ("// mine" in text("a.hip"), "last_a = 2" in text("a.hip")) == (True, True)


def test_two_sources_cannot_claim_one_output(here, cli):
    make_tree(here, {"one/main.cu": unit("a"), "two/main.cu": unit("b")})
    cli("translate one --to hip -o port")
    done = cli("translate two --to hip -o port")
    assert (done.status, "../one/main.cu" in done.err, "drop_a" in text("port/main.hip")) == (1, True, True)


@pytest.mark.parametrize("output", ["../elsewhere", "link/port", "~/port", ".git/hooks"])
def test_a_hook_writes_only_within_its_repository(here, cli, git, monkeypatch, output):
    elsewhere = make_tree(here.with_name("elsewhere"), {"notes.txt": "mine"})
    monkeypatch.setenv("HOME", str(elsewhere))
    make_project(here, {"uncuda.toml": f'sources = ["src"]\noutput = "{output}"\n'})
    (here / "link").symlink_to(elsewhere)
    done = cli("translate --fail-on-change")
    assert (done.status, "a hook writes only among the files of" in done.err) == (2, True)
    assert list(here.parent.rglob("*.hip")) == []


def test_a_hook_changes_no_configured_source_outside_its_repository(here, cli, git, monkeypatch):
    elsewhere = make_tree(here.with_name("elsewhere"), {"a.cu": unit("a")})
    make_tree(here, {"uncuda.toml": 'sources = ["../elsewhere"]\n'})
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert (cli("translate --in-place").status, list(read_tree(elsewhere))) == (2, ["a.cu"])


def test_in_place_follows_a_link_only_to_a_folder_that_is_named(here, cli):
    make_tree(here, {"mine/a.cu": unit("a"), "shared/b.cu": unit("b")})
    (here / "mine/lib").symlink_to("../shared")
    before, done = read_tree(here), cli("translate mine --to hip --in-place")
    assert (done.status, "mine/lib is a link" in done.err, read_tree(here)) == (2, True, before)
    assert cli("translate mine shared --to hip --in-place").status == 0
    assert sorted(read_tree(here / "shared")) == ["b.cu.orig", "b.hip"]
