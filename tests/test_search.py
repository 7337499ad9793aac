import pytest
from hypothesis import given
from hypothesis import strategies as st

from lorehook._core import Project
from lorehook.memory.store import Store
from lorehook.recall.explain import explain
from lorehook.recall.search import search, search_journal
from lorehook.wiki import Wiki
from world import World

PAGES = {
    "chinese": "我们的数据库迁移必须先在Redis里加锁。",
    "japanese": "本番環境では毎晩バックアップを取ります。",
    "korean": "결제모듈을배포할때는 Kafka를 먼저 멈춘다.",
    "function": "Call load_user_config first.",
    "ticket": "Tracked as ABC-123.",
    "version": "Pinned to 1.2.3 for now.",
    "path": "The entry point is services/src/app.py today.",
    "decoy": "Load the config of a user. ABC has 123 fans. Steps 3, 2, 1. An app in src, and py files.",
    "auth": "Authentication uses the thumbprint.",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("search"))
    world.ok("init")
    for number, text in enumerate(PAGES.values()):
        world.page(f"p{number}", text)
    world.page("labelled", "Nothing here.", keywords=["zeppelin"], aliases=["airship"], description="About blimps")
    return world


def best(library, query):
    return list(PAGES)[int(library.search(query)[0].removeprefix("wiki/p").removesuffix(".md"))]


@pytest.mark.parametrize(
    ("query", "page"),
    [("迁移", "chinese"), ("redis", "chinese"), ("環境", "japanese"), ("배포", "korean"), ("kafka", "korean")],
)
def test_row_17_words_inside_unspaced_sentences(library, query, page):
    assert best(library, query) == page


@pytest.mark.parametrize("quote", ["", '"', "`"])
@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("load_user_config", "function"),
        ("loadUserConfig", "function"),
        ("ABC-123", "ticket"),
        ("1.2.3", "version"),
        ("src/app.py", "path"),
    ],
)
def test_row_18_identifiers_beat_their_scattered_parts(library, query, page, quote):
    assert best(library, f"{quote}{query}{quote}") == page


@pytest.mark.parametrize(
    ("query", "page"), [("auth", "auth"), ("authenticat", "auth"), ("umbpri", "auth"), ("锁", "chinese")]
)
def test_a_word_that_no_page_has_matches_as_a_part(library, query, page):
    assert best(library, query) == page


@pytest.mark.parametrize("query", ["zeppelin", "airship", "blimp", "labelled"])
def test_fields_and_file_names_are_searched(library, query):
    assert library.search(query) == ["wiki/labelled.md"]


def test_no_hits_is_no_error(library):
    assert library.json("search", "xylophone") == {"hits": [], "turns": []}
    assert len(library.search("load config app", "--limit", "2")) == 2


@given(st.text() | st.text(alphabet="\"'*:()[]{}-+^~\\/. aA1가数\0"))
def test_row_18_no_query_is_an_error(library, query):
    wiki = Wiki.for_command(Project(library.root))
    scores = [result.score for result in search(wiki, query, 5)]
    assert scores == sorted(scores, reverse=True)
    assert search_journal(Store(wiki.project), query, 5) == []
    assert len(explain(wiki, None, query, 10_000).context.encode()) <= 10_000
