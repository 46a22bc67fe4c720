"""Which settings govern a path, among files that may be broken or other people's."""

from pathlib import Path

import pytest

from llm_residue import SettingsError, check_paths, load_settings

PAGE = "One [cite: 1].\n"


@pytest.mark.parametrize("path", ["a.md", Path("a.md")])
def test_one_path_is_not_taken_letter_by_letter(project, path):
    project({"a.md": PAGE, "b.md": PAGE})
    result = check_paths(path)
    assert (result.files, len(result.findings), result.errors) == (1, 1, [])


@pytest.mark.parametrize("nested", ["mode = 'warn'", "{{ template }}"])
@pytest.mark.parametrize("path", [".", "vendor/lib/a.md"])
def test_exclude_covers_a_folder_with_its_own_settings(project, nested, path):
    project({".llm-residue.toml": 'exclude = ["vendor"]', "vendor/lib/a.md": PAGE})
    project({"vendor/lib/.llm-residue.toml": nested})
    assert check_paths([path])[:2] == ([], [])


@pytest.mark.parametrize("content", ["[project", '[project]\nname = "a"'.encode("utf-16")])
def test_a_pyproject_that_does_not_name_us_stops_nothing(project, content):
    project({"pyproject.toml": content, "a.md": PAGE})
    assert len(check_paths(["a.md"]).findings) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[tool.llm-residue", "not valid TOML"),
        ("[tool.llm-residue]".encode("utf-16"), "UTF-16"),
        ('[tool.llm-residue]\nexclude = ["*.md", "!a.md"]', "cannot be negated"),
    ],
)
def test_settings_that_would_be_misread_are_refused(project, content, cause):
    project({"pyproject.toml": content})
    with pytest.raises(SettingsError, match=cause):
        load_settings()


def test_a_dangling_link_to_settings_is_refused(project):
    (project({}) / ".llm-residue.toml").symlink_to("gone")
    with pytest.raises(SettingsError, match="cannot be read"):
        load_settings()


def test_windows_1252_settings(project):
    project({".llm-residue.toml": 'banned_phrases = ["voilà"]'.encode("cp1252"), "a.md": "Voilà!"})
    assert [finding.text for finding in check_paths(["a.md"]).findings] == ["Voilà"]
