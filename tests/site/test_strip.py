"""`strip_tracking` in real builds: whose tags go, and what stays a finding."""

from pathlib import Path

import pytest
from builds import mkdocs, sphinx

PAGE = """\
# Home

[Ours](https://example.org/a?utm_source=newsletter&utm_campaign=été-春&page=2)

[Pasted](https://example.org/b?utm_source=chatgpt.com)
"""


@pytest.fixture(params=["mkdocs", "sphinx"])
def publish(request, project):
    def build(page, settings=""):
        project(
            {
                ".llm-residue.toml": f"strip_tracking = true\n{settings}",
                "mkdocs.yml": "site_name: A\nsite_dir: out\nplugins: [llm-residue]\n",
                "docs/conf.py": 'extensions = ["llm_residue_sphinx", "myst_parser"]',
                "docs/index.md": page,
            }
        )
        done = mkdocs("--strict") if request.param == "mkdocs" else sphinx("-W")
        return done, Path("out/index.html").read_text("utf-8") if not done.code else ""

    return build


def test_people_s_tags_go_without_a_finding(publish):
    build, html = publish(PAGE)
    assert (build.code, build.findings) == (0, [])
    assert 'href="https://example.org/a?page=2"' in html and "utm_" not in html


def test_people_s_tags_stay_if_only_assistants_count(publish):
    build, html = publish(PAGE, 'tracking = "assistants"')
    assert (build.code, build.findings) == (0, [])
    assert "utm_source=newsletter" in html and "utm_campaign=" in html
    assert 'href="https://example.org/b"' in html


def test_a_link_that_cannot_be_cleaned_stays_a_finding(publish):
    wrapper = "https://vertexaisearch.cloud.google.com/grounding-api-redirect/AUZIYQH3k9x2Lm0pQr"
    build, _ = publish(f"{PAGE}\n[Wrapped]({wrapper})\n")
    assert build.code == 1
    assert [(place.split(":")[1], rule) for place, rule in build.findings] == [
        ("7", "tracking-param")
    ]
