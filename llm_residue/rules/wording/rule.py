"""One finding for each sentence, which is deleted whole however many phrases it holds."""

from collections.abc import Iterator

from llm_residue.rules.forms.matcher import find_matches, problem_of
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    sentences = set()
    for match in sorted(find_matches(page, rule, page.screened), key=lambda match: match.start):
        if (sentence := (match.passage, match.sentence)) not in sentences:
            sentences.add(sentence)
            yield problem_of(match, rule)
