import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from programs import run
from steps import ask, click, go, press, stored


def card(page, label):
    return page.locator("#objects li").filter(has=page.get_by_text(label, exact=True))


def add_copies(site, labels):
    """Each has one view, with its features."""
    with closing(sqlite3.connect(site.gallery)) as database, database:
        for label in labels:
            new = database.execute("INSERT INTO objects (label) VALUES (?)", [label]).lastrowid
            view = database.execute(
                "INSERT INTO views (object_id, pixels_jpeg, mask_png) "
                "SELECT ?, pixels_jpeg, mask_png FROM views WHERE id = 1",
                [new],
            ).lastrowid
            cached = "SELECT ?, model_hash, data FROM features WHERE view_id = 1"
            database.execute(f"INSERT INTO features {cached}", [view])
        database.execute("UPDATE gallery SET version = version + 1")


def test_a_thousand_objects_are_sorted_and_searched_and_keep_their_place(
    site, taught, visit, shoot
):
    add_copies(site, ["Éclair", *(f"Part {number}" for number in range(1, 997))])
    page = visit(camera="absent")
    go(page, "Objects")
    names = page.locator("#objects h2")
    expect(names).to_have_count(1000)
    parts = [f"Part {number}" for number in range(1, 997)]
    assert names.all_text_contents() == ["bottle", "can", "carton", "Éclair", *parts]

    rename = card(page, "Part 500").get_by_role("button", name="Rename")
    rename.focus()
    expect(card(page, "Part 500").locator("img[src]")).to_be_visible()
    top = page.evaluate("scrollY")
    run("ventral", "--server", site.address, "objects", "remove", "Part 900")
    expect(names).to_have_count(999)
    expect(rename).to_be_focused()
    assert page.evaluate("scrollY") == top > 0

    page.keyboard.press("Enter")
    page.keyboard.type("can")
    page.keyboard.press("Enter")
    expect(page.locator("#rename .error")).to_contain_text("is taken")
    expect(page.locator("#rename .error")).to_be_in_viewport()
    page.get_by_label("New name").fill("Part 500 b")
    page.keyboard.press("Enter")
    expect(card(page, "Part 500 b").get_by_role("button", name="Rename")).to_be_focused()
    assert page.evaluate("scrollY") == top
    shoot(page, "objects-many")

    for words, found in ("ecl", ["Éclair"]), ("b 500", ["Part 500 b"]), ("zzz", []):
        page.get_by_role("searchbox").fill(words)
        expect(names).to_have_text(found)
    shoot(page, "objects-no-match")


def test_an_objects_settings_views_and_counter_examples_are_changed(site, taught, visit, shoot):
    add_copies(site, ["lone"])
    run("ventral", "--server", site.address, "counter-examples", "add", "can", taught.scene)
    run("ventral", "--server", site.address, "objects", "set", "can", "--data=old=1", "--size=2")
    page = visit(camera="absent")
    go(page, "Objects")
    expect(page.locator("#objects img[src]")).to_have_count(4)
    shoot(page, "objects")
    views = card(page, "can").locator("[data-action=views]")
    views.click()
    page.get_by_label("Threshold").fill("0.7")
    page.get_by_label("Longest side").fill("")
    press(page, "button", "Remove this entry")
    page.keyboard.press("Enter")
    page.keyboard.type("__proto__")
    page.keyboard.press("Tab")
    page.keyboard.type("<b>7</b>")
    shoot(page, "details")
    press(page, "button", "Save")
    expect(page.locator("#toast")).to_contain_text("are stored")
    wanted = {"label": "can", "threshold": 0.7, "data": {"__proto__": "<b>7</b>"}}
    assert ask(site, "objects", "set", "can") == [wanted]

    before = stored(site)["can"]
    views.click()
    for what in "view 1", "counter-example 1":
        click(page, f"Delete {what}")
        page.locator("#confirm").get_by_role("button", name="Delete").click()
    expect(page.locator("#other-list li")).to_have_count(0)
    expect(views).to_have_text(f"{before - 1} views")
    assert ask(site, "counter-examples", "list", "can") == []
    page.keyboard.press("Escape")

    card(page, "lone").locator("[data-action=views]").click()
    click(page, "Delete view 1")
    expect(page.locator("#confirm")).to_contain_text("the object goes too")
    shoot(page, "delete-last-view")
    page.locator("#confirm").get_by_role("button", name="Delete").click()
    expect(page.locator("#objects h2")).to_have_text(["bottle", "can", "carton"])


def test_an_export_comes_back_by_import(site, taught, visit, shoot, tmp_path):
    page = visit(camera="absent")
    go(page, "Objects")
    before = stored(site)
    with page.expect_download() as download:
        click(page, "Export all")
    download.value.save_as(tmp_path / "all.ventral")
    run("ventral", "--server", site.address, "objects", "remove", "can")

    (tmp_path / "half.ventral").write_bytes((tmp_path / "all.ventral").read_bytes()[:-9])
    page.locator("#import-file").set_input_files(tmp_path / "half.ventral")
    words = "half.ventral: the export is damaged or cut off. Nothing was stored."
    expect(page.locator("#toast-text")).to_have_text(words)
    shoot(page, "import-refused")
    page.locator("#import-file").set_input_files(tmp_path / "all.ventral")
    expect(page.locator("#toast")).to_contain_text("Imported 1 object. The server had 2 objects")
    assert stored(site) == before
