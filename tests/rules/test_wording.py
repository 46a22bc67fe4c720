"""The scorer: wording that is in no example, and what a finding promises."""

import json
from pathlib import Path

import pytest

from llm_residue import Settings, check_text
from llm_residue.commands.cli import main
from llm_residue.formats.fold import Folded
from llm_residue.formats.outline import Outline
from llm_residue.formats.sentences import words
from llm_residue.rules.wording import weights
from llm_residue.rules.wording.scorer import Screening

BODY = "# Kiln\n\nKiln logs each firing.\n\n## Use\n\nRun it.\n\n"
PASTED = "# Glaze\n\n" + "".join(f"## Part {n}\n\nGlaze is glass.\n\n---\n\n" for n in range(3))
OFFER = "If you like, I can turn these notes into a short quiz."
DOUBTFUL = "Want to see the cones?"

OFFERS = [
    OFFER,
    "如果你需要，我可以再帮你画一张釉料配比的对照表。",
    "必要であれば、焼成温度の早見表も作成しますよ。",
    "원하시면 유약 배합표도 정리해 드릴게요.",
    "Si quieres, puedo prepararte una tabla de temperaturas.",
    "Se quiser, posso montar uma tabela de queimas para você.",
    "Veux-tu que je te prépare un tableau des cuissons ?",
    "Soll ich dir noch eine Brenntabelle erstellen?",
    "Если хочешь, могу составить таблицу обжига.",
    "İstersen sana bir pişirim tablosu da hazırlayabilirim.",
    "Kalau mau, aku bisa buatkan tabel suhu pembakaran.",
    "Bạn có muốn mình tạo thêm bảng nhiệt độ nung không?",
    "Jeśli chcesz, mogę przygotować tabelę wypałów.",
    "Vuoi che ti prepari una tabella delle cotture?",
    "Wil je dat ik ook een stooktabel maak?",
    "هل تريد أن أجهز لك جدول درجات الحرق؟",
]
TO_READERS = [
    "If you like, you can fire the pot a second time.",
    "In the next chapter I will show you how to mix a glaze.",
    "如果你需要，可以再烧一次。",
    "必要であれば、もう一度焼成してください。",
    "Si quieres, puedes cocer la pieza otra vez.",
    "Если хотите, можно обжечь ещё раз.",
]


def found(text, path="a.md", **settings):
    return [f for f in check_text(text, path, Settings(**settings)) if f.rule == "chat-phrase"]


def texts(text, path="a.md", **settings):
    return [finding.text for finding in found(text, path, **settings)]


@pytest.mark.parametrize("offer", OFFERS)
def test_an_offer_is_found_in_each_language(offer):
    assert texts(PASTED + offer) == [offer]


@pytest.mark.parametrize("sentence", TO_READERS)
def test_words_to_readers_are_clean_on_a_pasted_page(sentence):
    assert texts(PASTED + sentence) == []


@pytest.mark.parametrize(
    ("path", "text", "sentence"),
    [
        ("a.md", f"{BODY}The kiln cools overnight. {OFFER}\n", OFFER),
        ("a.md", f"{BODY}> {OFFER}\n", OFFER),
        ("a.md", f"{BODY}**{OFFER}**\n", f"**{OFFER}**"),
        ("a.md", f"{BODY}{OFFER} <!-- ask Kim -->\n", OFFER),
        ("a.md", f"\ufeff{BODY}{OFFER}\n".replace("\n", "\r\n"), OFFER),
        (
            "a.md",
            "It is hot. So, would you like me to wait? It is.",
            "So, would you like me to wait?",
        ),
        ("a.rst", f"Kiln\n====\n\nRun it.\n\n{OFFER}\n", OFFER),
        ("a.html", f"<h1>Kiln</h1><p>Run it.</p><p>{OFFER}</p>", OFFER),
        ("a.js", f"let a = 1; // {OFFER}\nlet b = 2;\n", OFFER),
        ("a.py", f'def fire():\n    """Heat the kiln.\n\n    {OFFER}\n    """\n', OFFER),
    ],
)
def test_a_finding_spans_its_sentence(path, text, sentence):
    assert texts(text, path) == [sentence]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", f"{BODY}```\n\n---\n\n{OFFER}\n\n---\n\n```\n"),
        ("a.md", f"{BODY}<!--\n\n{OFFER}\n\n-->\n"),
        ("a.md", f'{BODY}It ended with "{OFFER}"\n'),
        ("a.md", f"{BODY}**Assistant:** {OFFER}\n"),
        ("a.md", "## ¿Hay una guía?\n\n¡Claro! Aquí tienes una guía completa:\n"),
        ("a.py", f'reply = "{OFFER}"\n'),
    ],
)
def test_the_parser_and_the_context_excuse_a_high_score(path, text):
    assert texts(text, path) == []


def test_the_message_names_the_words_and_the_place():
    [finding] = found(PASTED + OFFER)
    sentence, _, grounds = finding.message.partition(" reads as ")
    assert sentence == f'"{OFFER}"'
    assert grounds.split('"')[1] in OFFER
    assert "at the end of the page, on a page with breaks between its sections" in grounds


@pytest.mark.parametrize(
    ("line", "sign"),
    [
        ("**Cone** " * 6, weights.BOLD),
        ("See [glazes](glazes.md).", weights.LINKS),
        ("**Cone** " * 5, None),
        ("**Cone** " * 6 + "Glaze is glass. " * 300, None),
        ("See [glazes](https://example.org/) and [use](#use).", None),
    ],
    ids=["bold", "local link", "little bold", "sparse bold", "other links"],
)
def test_a_sign_from_the_page_adds_its_weight(line, sign):
    def score(line):
        text = f"{BODY}{line}\n\nFire it.\n\nCool it.\n\n{OFFER}\n"
        screening = Screening(Folded(text), Outline(text, "markdown"), is_thorough=True)
        return max(verdict.score for verdict in screening.passing(screening.suspects))

    assert score(line) - score("Load it.") == (weights.weights(True)[sign] if sign else 0)


def test_the_message_names_bold_text():
    [finding] = found(f"{BODY}{'**Cone** ' * 6}\n\n{OFFER}\n")
    assert "on a page with much bold text" in finding.message


def test_prose_above_front_matter_is_found_in_any_language():
    page = "Hapa kuna tafsiri ya ukurasa:\n\n---\ntitle: Tanuru\n---\n\n# Tanuru\n"
    assert [(f.line, f.form) for f in found(page)] == [(1, "above-front-matter")]
    assert found("Tanuru ni moto sana.\n\n---\n\nKumbuka: ni moto.\n\n---\n") == []


def test_alone_in_mid_page_a_sentence_needs_a_clear_score():
    def forms(sentence, end=""):
        page = f"{BODY}Load it.\n\n{sentence}\n\nFire it.\n\nWait.\n\nOpen it.\n\n{end}"
        return [one.form for one in check_text(page, settings=Settings(thorough=True))]

    lead_in = "Here's a summary of the firing schedule:"
    assert forms(lead_in) == ["doubtful"]
    assert forms(lead_in, OFFER) == ["scored", "scored"]
    assert forms(OFFER) == ["scored"]


@pytest.mark.parametrize("trouble", ["encounter any of these", "come across a crack"])
def test_a_maintainer_may_ask_to_hear_of_faults(trouble):
    assert found(f"{PASTED}If you {trouble}, please let me know!") == []


def test_a_clean_page_is_not_parsed(monkeypatch):
    monkeypatch.setattr("llm_residue.formats.source.read_document", None)
    assert found(PASTED + TO_READERS[0]) == []


def test_doubtful_wording_is_a_note_that_never_fails(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.md").write_text(BODY + DOUBTFUL)
    Path(".llm-residue.toml").write_text('severity = { chat-phrase = "error" }')

    def check(*flags):
        assert main(["check", "--strict", "--format", "json", *flags]) == 0
        return [(f["severity"], f["form"]) for f in json.loads(capsys.readouterr().out)["findings"]]

    assert check() == []
    assert check("--thorough") == [("note", "doubtful")]
    assert main(["check", "--thorough", "--write-baseline"]) == 2


def test_a_suppression_on_any_line_of_the_sentence_holds():
    page = f"{BODY}So now, with all that said,\nwould you like me to go on? "
    assert len(found(page)) == 1
    assert check_text(page + "<!-- llm-residue: ignore[chat-phrase] -->\n") == []


@pytest.mark.parametrize(
    ("entry", "is_allowed"),
    [("If you like, I can", True), (OFFER, True), ("quiz", False), ("[Your Name]", False)],
)
def test_allow_needs_only_the_telling_words(entry, is_allowed):
    assert (texts(BODY + OFFER, allow=(entry,)) == []) == is_allowed


def test_a_baseline_of_shorter_spans_accepts_each_sentence_once(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (
        f"¡Claro! Aquí tienes un resumen claro de tu texto:\n\n{BODY}I hope this helps! {OFFER}\n"
    )
    Path("a.md").write_text(page, "utf-8")
    entry = {"path": "a.md", "rule": "chat-phrase", "line_hash": "0", "writer": "check"}
    spans = "¡Claro! Aquí tienes", "I hope this helps", "If you like, I can"
    baseline = {"version": 1, "findings": [entry | {"text": text} for text in spans]}
    Path(".llm-residue-baseline.json").write_text(json.dumps(baseline))
    assert main(["check"]) == 0
    assert "stale" not in "".join(capsys.readouterr())
    Path("a.md").write_text(f"{page}\n{OFFER}\n", "utf-8")
    assert main(["check", "--format", "json"]) == 1
    assert len(json.loads(capsys.readouterr().out)["findings"]) == 1


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "**Here’s** `x` — see [it](a.md) 👍",
            ["here's", "CODE", "-", "see", "it", "LINK", "EMOJI"],
        ),
        ("好的，README 有 3 个！", ["好", "的", ",", "readme", "有", "0", "个", "!"]),
        ('İşte "bu" <b>Ёж</b>.', ["işte", "QUOTE", "еж", "."]),
    ],
)
def test_words(sentence, expected):
    assert words(sentence) == expected


def test_the_table_is_small_and_holds_at_most_three_words_to_a_weight():
    assert Path(weights.PATH).stat().st_size <= 1_000_000
    runs = [name for name in weights.weights(False) if not name.startswith("[")]
    assert max(len(run.split()) for run in runs) == 3


def test_a_paragraph_is_no_company_for_its_own_copy():
    assert found(f"{BODY}{DOUBTFUL}\n\n{DOUBTFUL}\n\n---\n\n{DOUBTFUL}") == []


def test_an_error_page_may_speak_to_its_visitor():
    assert texts(f"{BODY}{OFFER}\n", "help.md")
    assert texts(f"{BODY}{OFFER}\n", "404.md") == []


def test_a_short_question_above_a_list_is_its_heading():
    page, thorough = f"{BODY}What's next?\n", Settings(thorough=True)
    assert check_text(page, "a.md", thorough)
    assert check_text(f"{page}\n* Tune the cache\n* Add a worker\n", "a.md", thorough) == []
