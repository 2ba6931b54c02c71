from corder.crawler.documents import Block, Document
from corder.extract.boilerplate import block_keys, content_key, find_boilerplate
from corder.extract.page import make_page


def kept(*pages):
    documents = [Document(tuple(blocks)) for blocks in pages]
    templates = find_boilerplate([block_keys(document) for document in documents])
    return [make_page("", d, t).text for d, t in zip(documents, templates, strict=True)]


def filler(count):
    return [[Block(f"Other page {n}")] for n in range(count)]


def test_a_footer_goes_and_a_byline_stays():
    byline, footer = Block("By Ida Norvell", "byline"), Block("Webmaster: Oskar Lindqvist")
    pages = kept(*([byline, Block(f"Story {n}"), footer] for n in range(30)), *filler(100))
    assert pages[0] == "By Ida Norvell\nStory 0"


def test_a_menu_goes_even_from_a_site_of_two_pages():
    menu = Block("Ida Norvell", "item", margin=True)
    assert kept([menu, Block("One")], [menu, Block("Two")]) == ["One", "Two"]


def test_a_name_in_many_member_lists_stays():
    pages = [[Block(f"Member {n}", "item"), Block("Ida Norvell", "item")] for n in range(20)]
    assert all("Ida Norvell" in text for text in kept(*pages))


def test_a_staff_list_stays_when_a_sidebar_repeats_it():
    sidebar = Block("Ida Norvell", "item", margin=True)
    pages = kept([sidebar, Block("Ida Norvell", "item")], *([sidebar, *p] for p in filler(9)))
    assert pages[:2] == ["Ida Norvell", "Other page 0"]


def test_repeats_within_one_page_are_no_template():
    assert kept([Block("Again")] * 20, *filler(3))[0].count("Again") == 20


def test_copies_may_differ_in_their_menus_but_not_in_their_authors():
    text = Block("The same text")
    first = Document((Block("Home", margin=True), text))
    assert content_key(first) == content_key(Document((Block("Start", margin=True), text)))
    assert content_key(first) != content_key(Document(first.blocks, authors=("Ida Norvell",)))
