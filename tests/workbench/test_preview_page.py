"""The preview of an upload, in Chromium."""

from playwright.sync_api import expect


def choose(page, name, text):
    files = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]").first.set_input_files(files)


def test_what_was_left_out_is_listed_and_another_language_may_go_on(page, server):
    page.set_default_timeout(120_000)
    page.goto(server.address)
    front = ["Intervista 4", "Data: 3 aprile", "Luogo: Padova", "Durata: <b>20</b> minuti"]
    choose(page, "a.txt", "\n".join([*front, "I: Come sta?", "R: Bene, grazie."]))
    page.locator(".detailed summary").click()
    expect(page.locator(".detailed li")).to_have_text(front, use_inner_text=True)
    expect(page.locator(".first-records .prose")).to_have_text(["Bene, grazie."])

    choose(page, "b.txt", "Since I changed doctors I feel better looked after.")
    page.get_by_role("checkbox", name="anche se non è in italiano").check(trial=True)
    expect(page.locator(".staged .problem")).to_contain_text("solo l'italiano")
    expect(page.locator(".submit button")).to_be_disabled()
    page.get_by_role("checkbox", name="anche se non è in italiano").check()
    page.locator(".submit button").click(trial=True)
    expect(page.locator(".staged .problem")).to_have_count(0)


def test_a_file_of_two_coders_asks_whose_labels_to_take(page, server):
    page.goto(server.address)
    rows = "Testo,Stralcio,Repertorio Anna,Repertorio Luca\nVa bene.,Va bene.,giudizio,opinione\n"
    choose(page, "a.csv", rows)
    page.get_by_label("Denominazioni da prendere").select_option("Repertorio Luca")
    expect(page.locator(".staged")).to_contain_text("1 stralcio è già controllato")
    expect(page.locator(".submit button")).to_be_enabled()
