import pytest
from residue import found, table

from llm_residue import check_text, fix_text

SLOTS = table(
    md=[
        "Send the form to ⟦[INSERT EMAIL ADDRESS]⟧.",
        "Call us on ⟦[Enter phone number]⟧.",
        "Autor: ⟦[Name des Autors]⟧",
        "# ⟦[项目名称]⟧",
        "작성자: ⟦[작성자 이름]⟧",
        "Copyright (c) 2024 ⟦Your Name⟧",
        "Last updated: ⟦[Month Day, Year]⟧",
        "![Logo](⟦image_url⟧)",
        "Appeals go to ⟦[insert committee address]⟧ within a week.",
        "The office opens on ⟦[INSERT_DATE]⟧.",
        "The fee is $⟦[Insert amount]⟧ a year.",
        "Demo → ⟦[Insert link here]⟧",
        "Data came from ⟦[describe the\nsurvey]⟧ in spring.",
        "> Data came from ⟦[describe the\n> survey]⟧ in spring.",
        "⟦[**Insert** the org chart]⟧",
        "⟦\\[Insert the org chart\\]⟧",
        "⟦[Briefly describe the key features]⟧",
        "Licensed under ⟦[Specify your preferred licence]⟧.",
        "⟦[Replace with the client's logo]⟧",
        "⟦[Placeholder: wiring photo]⟧",
        "## Licence\n\n⟦[Add license information]⟧",
        "See ⟦[add the dashboard URL once it is live]⟧ for totals.",
        "| Owner | ⟦[Enter name]⟧ |\n|---|---|",
        "## Risks\n\n⟦[Explain what could go wrong]⟧",
        "⟦[Screenshot here]⟧ and ⟦[the pricing table goes here]⟧",
        "⟦[Your Name]⟧\n⟦[Your Title]⟧",
        "⟦[Your Name]⟧ (⟦[your-email]⟧), ⟦[YOUR_COMPANY]⟧",
        "⟦[Your Name]⟧\nKey dates follow.",
        "The site is run by ⟦[Company Name]⟧.",
        "Copyright 2025 ⟦[Your Name or Organisation]⟧",
        "- **Region:** ⟦[Your nearest data centre]⟧",
        "Written by ⟦[Your Full Name]⟧(https://example.org).",
        "# ⟦[Project Name]⟧",
        "Project: ⟦[project name]⟧",
        "Ask ⟦[Team Lead Name]⟧ at ⟦[Support Email]⟧.",
        "Effective from ⟦[Effective Date]⟧.",
        "Copyright (c) ⟦[year] [fullname]⟧",
        "- Design file: ⟦[Link to Figma]⟧",
        "⟦[Diagram placeholder]⟧",
        "⟦[TODO: add a wiring diagram]⟧",
        "*⟦(Placeholder for the floor plan)⟧*",
        "!⟦[Insert the logo here]⟧()",
        "Licença: ⟦[Adicione a licença aqui]⟧",
        "[App](⟦https://your-shop.netlify.app⟧)",
        "Autor: ⟦[Dein Name]⟧, ⟦[Seu nome completo]⟧, ⟦[Ваше имя]⟧",
        "作者：⟦[您的姓名]⟧",
        "Société : ⟦[Nom de l'entreprise]⟧",
        "## Demo\n\n_⟦(Insert a short recording here)⟧_",
        "Licence: ⟦(add yours here)⟧",
        "It looks tidy ⟦(add a screenshot here)⟧ on phones too.",
        "[Issues](⟦https://gitlab.com/your_username⟧/tides/-/issues)",
        "![Stars](⟦https://img.shields.io/github/stars/YourUsername⟧/tides)",
        "[Docs](⟦https://yourusername.github.io⟧/tides/)",
        "Follow ⟦https://twitter.com/yourhandle⟧.",
        "[Chat](⟦https://discord.gg/your-invite⟧)",
        '![Plot](⟦./path/to/your/plot.png⟧ "Plot")',
        "[Paper](⟦link_to_paper⟧) [Site](⟦https://your-app-url.com⟧)",
        "[paper]: ⟦url-to-paper⟧",
        "[Portfolio](⟦https://yourwebsite.com⟧)",
        "[Form](⟦FORM_LINK_HERE⟧)",
        "Tickets are sold at ⟦INSERT_SHOP_URL_HERE⟧.",
        "📧 ⟦yourname@gmail.com⟧",
        "## Contact\n\n⟦your-email@example.com⟧",
        "Report holes to ⟦security@yourcompany.com⟧.",
        "**Created:** ⟦2026-02-xx⟧",
        "Published ⟦March XX, 2025⟧",
        "## [Unreleased]\n\n## [1.1.0] - ⟦2024-XX-XX⟧",
        "Write to ⟦[*insert the address*]⟧ today.",
        "![Home](⟦your-app-screenshot.png⟧)",
        "# Email templates\n\nBy ⟦[Your Name]⟧",
        "# Spool\n\n## The template\n\nEdit it.\n\n## Contact\n\n⟦[Your Name]⟧",
        "```sh\nspool run\n```\n\n⟦Lorem ipsum dolor sit amet⟧.",
        "⟦Lorem *ipsum*\ndolor sit amet⟧.",
    ],
    rst=[
        "Maintained by ⟦[Your Name]⟧.",
        "See `the demo <⟦link-to-demo⟧>`_.",
        ".. image:: ⟦path/to/logo.png⟧",
    ],
    html=['<a href="mailto:⟦your.email@example.com⟧">Mail</a>', "<p>© ⟦[Company Name]⟧</p>"],
    py=["# Author: ⟦[Your Name]⟧\n# Date: ⟦[Current Date]⟧\n"],
)

LOOK_ALIKES = table(
    md=[
        "Tap [Add Photo], then press [Insert Link] or [Enter Name].",
        "The [Insert Image] button opens a picker.",
        "Go to File > [Insert Object].",
        "Settings → [Your Name] → Devices",
        "[Add to basket] [Add Member]",
        "- [Add] Dark theme\n- [Insert] mode works again",
        "[Insert a row](rows.md) and [Your profile][profile] and [Insert rows][db.insert]",
        "Open [your profile link].\n\n[Your Profile  Link]: https://example.org/me",
        "See [[Insert a table]].",
        "The sum is over Sales[Company Name].",
        "Logs are in /home/[your username]/logs.",
        "Call it as tides init [project name] to begin.",
        "Replace [Your Name] with the name on your card.",
        'Never sign a letter "[Your Name]".',
        "Token: [Your access token]",
        "It works with Vim, Emacs or [insert your favourite editor].",
        "It failed again [insert sad joke here].",
        "Copyright [yyyy] [name of copyright owner]",
        "Portions Copyright [yyyy] [name of copyright owner]",
        "Copyright [2021] [Harbour Trust]",
        "Edit the table (add new ports here), then restart.",
        "After forking, your copy is at https://github.com/yourusername/tides.",
        "Give the address, e.g. https://github.com/your-org/tides.",
        "[Yours](https://github.com/yourlabs/tides) [Org](https://github.com/your-organist)",
        "[First steps](your-first-app/) [Links](link-to-pages.md#top) [Up](#link-to-top)",
        "[Start](start-here)",
        "Run tides <path/to/config> to begin.",
        "Type your.email@example.com in the first box.",
        "Email: your.email@example.com\nPassword: hunter2",
        "Set the variable to YOUR_API_KEY_HERE.",
        "## 2.0.0 - 2026-XX-XX\n\n## 1.0.0 - 2025-01-04",
        "Backups are named by date, in the form 2025-XX-XX.",
        "| 項目 |\n|---|\n| [プロジェクト名] |",
        "Target date: 2026-03-XX",
        "The date format is 2024-XX-XX.",
        "Next we [**describe the shape of the data**] in one call.",
        "![The warning](your-disk-is-full-image.png)",
        "# Incident report template\n\n## Cause\n\n[Describe the cause]",
        "---\ntitle: Review Template\n---\n\nBy [Your Name]",
        "# Triage\n\n## Output format\n\n[Brief description]",
        "Answer in this format:\n\n- Cause: [Describe the cause]",
        "You are an editor of manuals.\n\n## Input\n\n[Insert the page here]",
        "```md\n> Lorem ipsum dolor sit amet\n```\n\n> Lorem ipsum dolor sit amet",
        "```md\n![](a.png)\n```\n\n<div markdown>\n\nLorem ipsum dolor sit amet\n\n</div>",
        "Lorem ipsum is filler that printers use.",
        "`[Your Name]` <!-- [Insert date] -->",
    ],
    rst=["As shown in [Insert 2019]_.", "See :ref:`links <link-to-pages>`."],
    html=['<input value="[Your Name]">', "<button>[Add Image]</button>"],
    css=["/* Two cases:\n * [No repo_name] hides the link.\n */"],
    py=["# Links look like [text](path/to/file).\nname = '[Your Name]'\n"],
)


@pytest.mark.parametrize(("name", "text", "slots"), SLOTS + LOOK_ALIKES)
def test_slots(name, text, slots):
    assert found("placeholder", text, name) == slots
    assert fix_text(text, name) == text


def test_made_up_account_counts_in_code_only_on_request():
    page = "Get it:\n\n```sh\ngit remote add origin git@github.com:yourusername/tides.git\n```\n"
    assert found("placeholder", page) == []
    assert found("placeholder", page, code_blocks=True) == ["git@github.com:yourusername"]
    assert found("placeholder", page.replace("Get it", "Fork it"), code_blocks=True) == []


def test_target_that_exists_is_no_slot(project):
    page = "![Logo](your-logo.png) [Links](link-to-pages)"
    assert len(found("placeholder", page, project({}) / "page.md")) == 2
    folder = project({"your-logo.png": b"", "link-to-pages.md": ""})
    assert found("placeholder", page, folder / "page.md") == []


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("templates/page.md", 0),
        ("docs/adr-template.md", 0),
        (".github/ISSUE_TEMPLATE/bug.md", 0),
        ("{{cookiecutter.name}}/README.md", 0),
        ("review.prompt.md", 0),
        ("skills/triage/references/report.md", 0),
        ("tests/roots/basic/index.md", 0),
        ("templates/about.html", 1),
        ("react-template/README.md", 1),
        ("docs/user-agent.md", 1),
        ("docs/install-instructions.md", 1),
        ("skills/index.md", 1),
        ("tests/fixtures/README.md", 1),
        ("docs/tests/unit/index.md", 1),
    ],
)
def test_path_says_whether_slots_stay(project, name, count):
    folder = project({"skills/triage/SKILL.md": ""})
    assert len(found("placeholder", "By [Your Name]", folder / name)) == count


def test_folders_above_the_repository_do_not_count(project):
    folder = project({"templates/spool/.git/HEAD": ""})
    assert found("placeholder", "By [Your Name]", folder / "templates/spool/a.md")


def test_a_slot_in_the_bold_label_of_a_button_is_part_of_that_label():
    assert not found("placeholder", "Then click **Grant consent for [Your Organization]**.")
    assert found("placeholder", "Click **Save**. It is run by **[Your Organization]**.")


@pytest.mark.parametrize(
    "above",
    [
        "You are the owner of this repository.",
        "---\ntemplate: home.html\nlayout: template\n---",
        "## Create a launch template",
    ],
)
def test_a_page_that_only_resembles_a_prompt_or_template_keeps_its_slots(above):
    assert found("placeholder", f"{above}\n\nContact [Your Name].") == ["[Your Name]"]


def test_a_changelog_may_keep_a_slot_above_its_newest_version():
    slot = "- [Short description of the change]\n\n"
    text = f"# Changes\n\n## Next\n\n{slot}## 2.1.0\n\n{slot}"
    assert [one.line for one in check_text(text, "HISTORY.md")] == [9]
    assert [one.line for one in check_text(text, "guide.md")] == [5, 9]
    assert [one.line for one in check_text(f"# Changes\n\n{slot}", "HISTORY.md")] == [3]


@pytest.mark.parametrize(
    ("name", "count"), [("showcase.md", 0), ("kitchen-sink/lists.md", 0), ("demolition.md", 1)]
)
def test_filler_is_the_point_of_a_page_that_shows_a_theme(name, count):
    assert len(check_text("- Lorem ipsum dolor sit amet.\n", name)) == count
