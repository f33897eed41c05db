"""Stat blocks and embedded notes in a whole book."""

from books import manuscript_of, write_book, write_files

ROSTER = {"settings": '[rosters]\nstat_block = "b.csv"', "files": {"b.csv": "Name,HP\nRat,2\n"}}


def test_a_books_own_stat_block_wins(tmp_path):
    book = write_book(tmp_path, "{{ stat_block[0].hp }} hits", **ROSTER)
    assert "2 hits" in manuscript_of(book).chapters[0].page.html


def test_a_table_of_rules_is_a_stat_block(tmp_path):
    book = write_book(
        tmp_path, "{{ stat_block(rules.rat) }}", '[rat]\nname = "Rat"\nhit_points = 2'
    )
    html = manuscript_of(book).chapters[0].page.html
    assert '<p class="stat-block-name" id="rat">Rat</p>' in html
    assert "<strong>Hit points</strong> 2" in html


def test_an_embed_follows_its_note_and_the_rules(tmp_path):
    note = '{{ claim("Hurts", rules.spark.harm > 0) }}\n\nIt deals {{ rules.spark.harm }}. ^harm\n'
    book = write_book(tmp_path, "![[Spark#^harm]]", "[spark]\nharm = 2", files={"Spark.md": note})
    (chapter,) = manuscript_of(book).chapters
    assert ("It deals 2." in chapter.page.html, chapter.claims) == (True, ())
    write_files(book, {"rules.toml": "[spark]\nharm = 3"})
    assert "It deals 3." in manuscript_of(book).chapters[0].page.html
    write_files(book, {"Spark.md": note.replace("deals", "heals")})
    assert "It heals 3." in manuscript_of(book).chapters[0].page.html


def test_one_warning_for_each_kind(tmp_path):
    query = "```dataview\nLIST\n```\n"
    (warning,) = manuscript_of(
        write_book(tmp_path, query, files={"chapters/two.md": query})
    ).warnings
    assert warning.startswith("chapters/one.md and 1 more: A dataview block")


def test_what_a_roster_holds_for_its_cards_is_left_out(tmp_path):
    files = {"b.csv": "Name,HP,Copies,Art\nRat,2,7,rat.PNG\n"}
    book = write_book(tmp_path, "{{ stat_block(b[0]) }}", "", '[rosters]\nb = "b.csv"', files)
    html = manuscript_of(book).chapters[0].page.html
    assert ("HP" in html, "Copies" in html, "rat.PNG" in html) == (True, False, False)
