from tests.crawling.extract import labelled
from tools import fit_weights
from tools.fit_weights import Example


def exported(examples, weights):
    return sum(fit_weights.score(one, weights) >= fit_weights.judge.OURS_FROM for one in examples)


def test_one_new_site_moves_its_weights_and_spoils_little_else():
    known = fit_weights.examples_of(labelled.sites(labelled.FOLDER / "germany.toml", labelled.FOLDER / "benelux.toml"))
    home = Example(0, "address", {"in_home", "in_its_town", "only_one"}, "personal")
    before, after = fit_weights.fit([]), fit_weights.fit([home], known)
    assert fit_weights.score(home, after) < fit_weights.score(home, before) - 1
    assert exported(known, after) >= 0.95 * exported(known, before)
    assert all(after[cell] * weight >= 0 for cell, weight in before.items() if cell[0] != "start")


def test_writing_the_table_unchanged_changes_nothing(tmp_path, monkeypatch):
    text = fit_weights.judge.TABLE.read_text(encoding="utf-8")
    (copy := tmp_path / "weights.csv").write_text(text, encoding="utf-8")
    monkeypatch.setattr(fit_weights.judge, "TABLE", copy)
    fit_weights.write(fit_weights.fit([]))
    assert copy.read_text(encoding="utf-8") == text
