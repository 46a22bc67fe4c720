"""`unknown-link`: in a draft, a link that no source has; in a build, one that may lead nowhere."""

from collections.abc import Iterator

from llm_residue.model.finding import quote
from llm_residue.rules.addresses import normalise, path_in_site, prose_links, starred
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    """A build gets every link under its address, and clears those that it goes on to write."""
    known = {source.address for source in page.sources or () if source.address}
    hosts = {*page.settings.own_hosts, *(address.host for address in known)}
    site = normalise(page.site_url)
    for passage in page.source.passages:
        for link in prose_links(passage, site.host if site else ""):
            address, shown = normalise(link.url), quote(starred(link.url), 200)
            if site and path_in_site(link.url, page.site_url) is not None:
                message = f"{shown} is not a page or file of this site. Correct it."
            elif page.is_draft and address and address.host in hosts and address not in known:
                message = f"{shown} is not a source's URL. Link to a source, or drop it."
            else:
                continue
            yield Problem(passage, link.start, link.end, rule.name, message)
